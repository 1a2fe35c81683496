//! The sample workspaces that ship with the site.

use futures::FutureExt;
use tieout_analyst::Ask;

use super::{Record, Step, open, store, switch};
use crate::browser::{blob_text, explain};
use crate::widgets::Icon;
use crate::{ask, link, release};

pub struct Sample {
    /// Its folder under `data`, and its name in links.
    pub id: &'static str,
    pub icon: Icon,
    pub title: String,
    pub about: String,
}

pub fn all() -> [Sample; 4] {
    let sample = |id, icon, title, about| Sample { id, icon, title, about };
    [
        sample(
            "shop",
            Icon::Bag,
            t!("Online shop", "网店"),
            t!("Orders, products, returns and stock", "订单、商品、退货和库存"),
        ),
        sample(
            "field-sales",
            Icon::Route,
            t!("Field sales", "外勤销售"),
            t!("Olive oil: clients, reps and routes", "橄榄油的客户、业务员和路线"),
        ),
        sample(
            "credit",
            Icon::Bank,
            t!("Loan book", "信贷"),
            t!("Borrowers, balances and defaults", "借款人、余额和违约"),
        ),
        sample(
            "hr",
            Icon::People,
            t!("People and pay", "人事与薪酬"),
            t!("Staff and salaries, in Chinese", "员工、部门和月薪"),
        ),
    ]
}

/// Opens the sample as the user last left it.
pub fn resume(sample: &'static str) {
    link::forget();
    let opening = async move {
        let id = format!("sample-{sample}");
        match store::read(&id).await {
            Ok(Some((record, revision))) => open(record, revision).await,
            _ => open(Record { id, ..download(sample).await? }, 0).await,
        }
    };
    switch(opening.boxed_local());
}

/// Opens the sample as it ships, apart from anything stored, and asks.
pub fn visit(sample: &'static str, request: Option<Ask>) {
    let opening = async move {
        open(download(sample).await?, 0).await?;
        request.into_iter().for_each(ask::ask);
        Ok(())
    };
    switch(opening.boxed_local());
}

async fn download(sample: &str) -> Result<Record, String> {
    let name = all().into_iter().find(|known| known.id == sample).map(|known| known.title).unwrap_or_default();
    let mut record = Record { name, sample: Some(sample.to_owned()), ..Record::default() };
    for (name, contents) in release::download_sample(sample).await? {
        let text = async || blob_text(&contents).await.map(Some).map_err(|error| explain(&error));
        match name.as_str() {
            "semantic.yaml" => record.sources.definitions = text().await?,
            "golden.yaml" => record.golden = text().await?,
            _ => record.sources.steps.push(Step::load(name, contents, Vec::new())),
        }
    }
    record.sources = crate::app::app().engine.hold(&record.sources).await.map_err(|failure| failure.message)?;
    Ok(record)
}
