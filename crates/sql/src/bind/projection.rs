//! The select list: expressions, their names, and `*`.

use sqlparser::ast::{self, SelectItem};
use sqlparser::tokenizer::Span;
use tieout_types::{message, same_name};

use super::Binder;
use super::from::single_name;
use super::scope::{ScopeColumn, not_in_from};
use crate::refusal::{Result, excerpt, refuse_present};
use crate::{Expr, Refusal, RefusalKind};

const MAX_ITEMS: usize = 2_000;
/// Writing an expression out takes a stack frame for each, and a browser's stack is small.
const MAX_LINKS_IN_A_NAME: usize = 100;

/// A column of the result: its name and its value.
pub(super) type Item = (String, Expr);

impl Binder<'_> {
    pub(super) fn select_list(&mut self, list: &[SelectItem]) -> Result<Vec<Item>> {
        let mut items = Vec::new();
        for item in list {
            match item {
                SelectItem::UnnamedExpr(expr) => {
                    let links_before = self.links;
                    let bound = self.expr(expr)?;
                    let is_short = self.links - links_before <= MAX_LINKS_IN_A_NAME;
                    items.push((if is_short { self.default_name(expr) } else { "expression".to_owned() }, bound));
                }
                SelectItem::ExprWithAlias { expr, alias } => {
                    let bound = self.expr(expr).map_err(|refusal| refusal.at(alias.span))?;
                    self.level().aliases.push((alias.value.clone(), bound.clone()));
                    items.push((alias.value.clone(), bound));
                }
                SelectItem::Wildcard(options) => items.extend(self.star(None, options)?),
                SelectItem::QualifiedWildcard(ast::SelectItemQualifiedWildcardKind::ObjectName(table), options) => {
                    let table = single_name(table).ok_or_else(|| Refusal::unsupported(format!("{table}.*")))?;
                    items.extend(self.star(Some(&table.value), options)?);
                }
                SelectItem::QualifiedWildcard(ast::SelectItemQualifiedWildcardKind::Expr(_), _) => {
                    return Err(Refusal::unsupported(message!("sql.star_after_expression")));
                }
                SelectItem::ExprWithAliases { .. } => return Err(Refusal::unsupported(message!("sql.alias_list"))),
            }
            if items.len() > MAX_ITEMS {
                return Err(Refusal::too_large(message!("sql.too_many_columns", max_items = MAX_ITEMS)));
            }
        }
        if list.is_empty() {
            items = self.star(None, &ast::WildcardAdditionalOptions::default())?;
        }
        if items.is_empty() {
            return Err(Refusal::invalid(message!("sql.no_columns")));
        }
        Ok(items)
    }

    /// A column keeps the spelling of its table.
    fn default_name(&mut self, expr: &ast::Expr) -> String {
        let (table, name) = match expr {
            ast::Expr::Nested(inner) => return self.default_name(inner),
            ast::Expr::Identifier(name) => (None, name),
            ast::Expr::CompoundIdentifier(parts) if parts.len() == 2 => (Some(parts[0].value.as_str()), &parts[1]),
            _ => return expr.to_string(),
        };
        let scope = &self.level().scope;
        scope.find(table, &name.value).ok().flatten().map_or(&name.value, |at| &scope.columns[at].name).clone()
    }

    fn star(&mut self, table: Option<&str>, options: &ast::WildcardAdditionalOptions) -> Result<Vec<Item>> {
        let ast::WildcardAdditionalOptions {
            wildcard_token,
            opt_ilike,
            opt_exclude,
            opt_except,
            opt_replace,
            opt_rename,
            opt_alias,
        } = options;
        refuse_present(&[
            (opt_ilike.is_some(), &"* ILIKE"),
            (opt_except.is_some(), &"* EXCEPT"),
            (opt_alias.is_some(), &message!("sql.star_alias")),
        ])?;
        let scope = &self.level().scope;
        let tables: Vec<&str> = scope.tables.iter().map(|table| table.name.as_str()).collect();
        if let Some(table) = table.filter(|table| !tables.iter().any(|known| same_name(known, table))) {
            return Err(not_in_from(table, &tables).at(wildcard_token.0.span));
        }
        scope.require_all_columns(table, "*").map_err(|refusal| refusal.at(wildcard_token.0.span))?;
        let listed = scope.columns.iter().filter(|column| column.is_reached_by(table) && !column.second_name);
        let mut columns: Vec<ScopeColumn> = listed.cloned().collect();

        let excluded = match opt_exclude {
            Some(ast::ExcludeSelectItem::Single(name)) => std::slice::from_ref(name),
            Some(ast::ExcludeSelectItem::Multiple(names)) => names,
            None => &[],
        };
        for name in excluded {
            let parts: Option<Vec<&ast::Ident>> = name.0.iter().map(|part| part.as_ident()).collect();
            let (table, name) = match parts.as_deref() {
                Some([name]) => (None, *name),
                Some([table, name]) => (Some(table.value.as_str()), *name),
                _ => return Err(Refusal::unsupported(message!("sql.the_name", name = excerpt(name)))),
            };
            for at in positions(&columns, table, name)?.into_iter().rev() {
                columns.remove(at);
            }
        }
        for replacement in opt_replace.iter().flat_map(|replace| &replace.items) {
            let ast::ReplaceSelectElement { expr, column_name, as_keyword: _ } = &**replacement;
            for at in positions(&columns, None, column_name)? {
                columns[at].expr = self.expr(expr)?;
            }
        }
        let renamed = match opt_rename {
            Some(ast::RenameSelectItem::Single(rename)) => std::slice::from_ref(rename),
            Some(ast::RenameSelectItem::Multiple(renames)) => renames,
            None => &[],
        };
        let mut items: Vec<Item> = columns.iter().map(|column| (column.name.clone(), column.expr.clone())).collect();
        for ast::IdentWithAlias { ident, alias } in renamed {
            positions(&columns, None, ident)?.into_iter().for_each(|at| items[at].0 = alias.value.clone());
        }
        Ok(items)
    }
}

/// The item that `GROUP BY 2` or `ORDER BY 2` means, if the expression is such a position.
pub(super) fn item_at<'a>(expr: &ast::Expr, items: &'a [Item]) -> Result<Option<&'a Expr>> {
    let out_of_range = |span: Span| {
        Refusal::invalid(message!("sql.bad_position", written = excerpt(expr), count = items.len())).at(span)
    };
    match expr {
        ast::Expr::Nested(inner) => item_at(inner, items),
        ast::Expr::Value(ast::ValueWithSpan { value: ast::Value::Number(digits, _), span }) => {
            let item = digits.parse::<usize>().ok().and_then(|position| items.get(position.checked_sub(1)?));
            item.map(|(_, expr)| Some(expr)).ok_or_else(|| out_of_range(*span))
        }
        _ => Ok(None),
    }
}

fn positions(columns: &[ScopeColumn], table: Option<&str>, name: &ast::Ident) -> Result<Vec<usize>> {
    let is_meant =
        |column: &ScopeColumn| same_name(&column.name, &name.value) && (table.is_none() || column.is_reached_by(table));
    let found: Vec<usize> = (0..columns.len()).filter(|at| is_meant(&columns[*at])).collect();
    if found.is_empty() {
        let refusal = Refusal::new(RefusalKind::UnknownColumn, message!("sql.star_lacks_column", name = excerpt(name)));
        let names = columns.iter().map(|column| column.written(false)).collect();
        return Err(refusal.offering(&name.value, names).at(name.span));
    }
    Ok(found)
}
