//! What a column's name suggests about its cells.

const IDENTIFIER_ENDINGS: &str = "id ids key code no nr num number ref reference sku upc ean gtin isbn imei iban \
    barcode zip zipcode postcode plz blz cep phone telephone tel mobile fax ssn uuid guid serial tracking pk fk";
const CHINESE_IDENTIFIER_ENDINGS: [&str; 8] = ["号", "號", "码", "碼", "邮编", "电话", "手机", "身份证"];
const MEASURE_WORDS: &str = "amount total price cost revenue sales value balance quantity qty units hours weight \
    fee tax discount profit salary spend budget sum mass distance volume count score rate debit credit gdp \
    betrag preis menge montant prix importe";
const CHINESE_MEASURE_WORDS: [&str; 7] = ["额", "額", "价", "價", "量", "费", "成本"];

/// The lower-case words of a name: `OrderID`, `order_id` and `Order ID` all give `order` and `id`.
pub fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut after_lower = false;
    for letter in name.chars() {
        if after_lower && letter.is_uppercase() {
            spaced.push(' ');
        }
        after_lower = letter.is_lowercase();
        spaced.extend(letter.to_lowercase());
    }
    spaced.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(str::to_owned).collect()
}

/// Whether the name is that of an id, a code or a phone number: digits that are never added up.
pub fn is_identifier(name: &str) -> bool {
    const PLAIN_WORDS_IN_ID: &str = "paid unpaid prepaid repaid overpaid bid valid invalid void liquid solid grid \
        aid acid fluid hybrid avoid laid said rapid humid covid medicaid kid mid lipid";
    let Some(last) = words(name).pop() else { return name.trim() == "#" };
    listed(IDENTIFIER_ENDINGS, &last)
        || name.trim_end().ends_with('#')
        || (last.ends_with("id") && !listed(PLAIN_WORDS_IN_ID, &last))
        || ["key", "code", "number", "nummer"].iter().any(|ending| last.ends_with(ending))
        || CHINESE_IDENTIFIER_ENDINGS.iter().any(|ending| last.ends_with(ending))
}

/// Whether the name is that of a part of a date, such as a year: a number that is never added up.
pub fn is_calendar_part(name: &str) -> bool {
    const PARTS: &str = "year yr fy quarter month week weekday day hour jahr monat woche kw année mois año ano mes mês 年 年份 年度 季度 月 月份";
    let words = words(name);
    let is_rate = words.iter().any(|word| word == "per");
    words.last().is_some_and(|last| listed(PARTS, last)) && !is_rate && !is_measure(name)
}

/// Whether the name is that of an amount or a quantity.
pub fn is_measure(name: &str) -> bool {
    words(name).iter().any(|word| listed(MEASURE_WORDS, word))
        || CHINESE_MEASURE_WORDS.iter().any(|word| name.contains(word))
}

/// Whether the text is one that people put over a column, rather than in it.
pub(crate) fn is_usual_header(text: &str) -> bool {
    const NAMES: &str = "name names surname item items product products customer client supplier vendor employee staff \
        person city town country state region area branch shop store location address category type kind group class \
        status description title label note notes comment comments memo email department team colour color size sex \
        gender brand model company account payee owner currency unit time age artikel kunde ort stadt nom ville nombre";
    const CHINESE_ENDINGS: [&str; 12] =
        ["名", "名称", "类", "类别", "类型", "地区", "城市", "门店", "商品", "客户", "备注", "号"];
    let text = text.trim();
    let is_known = |word: &String| listed(NAMES, word) || listed(IDENTIFIER_ENDINGS, word) || is_measure(word);
    words(text).last().is_some_and(is_known)
        || is_date(text)
        || is_calendar_part(text)
        || (text.len() == 1 && text.starts_with(char::is_alphabetic))
        || (text.contains('_') && !text.contains(char::is_numeric))
        || CHINESE_ENDINGS.iter().any(|ending| text.ends_with(ending))
}

/// Whether the name is that of a numbering in which 1.10 follows 1.9.
pub(crate) fn is_numbering(name: &str) -> bool {
    words(name).last().is_some_and(|last| listed("version ver release firmware section clause wbs 版本 版本号", last))
}

pub(crate) fn is_date(name: &str) -> bool {
    let words = words(name);
    let is_date_word = |word: &String| listed("date datum fecha", word) || word.ends_with("日期");
    // "Sales to date" is an amount.
    let is_running_total = words.iter().any(|word| word == "to");
    (words.first().is_some_and(is_date_word) || words.last().is_some_and(is_date_word))
        && !is_running_total
        && !is_identifier(name)
}

/// Whether `word` is one of the space-separated words of `list`, whatever its ASCII case.
pub fn listed(list: &str, word: &str) -> bool {
    list.as_bytes().split(|&byte| byte == b' ').any(|known| known.eq_ignore_ascii_case(word.as_bytes()))
}
