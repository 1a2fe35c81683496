//! The first screen.

use leptos::prelude::*;

use crate::app::app;
use crate::widgets::{Icon, button, file_input, icon};
use crate::workspace::samples::{self, Sample};
use crate::workspace::{self, Summary};

pub fn welcome() -> AnyView {
    view! {
        <div class="welcome stack">
            <div class="pitch">
                <h1>{t!("Ask your spreadsheets. Get figures that ", "向表格提问，每个数字都")}<span>{t!("tie out", "对得上")}</span></h1>
                <p>
                    {t!(
                        "Every figure is computed from your rows and checked, never guessed. When Tieout is not sure, it says so.",
                        "每个数字都由你的数据算出并经过核对，绝不靠猜。没有把握时，Tieout 会直说。"
                    )}
                </p>
            </div>
            <div class="stack">
                <label class="drop">
                    {icon(Icon::Upload)}
                    <strong>{t!("Drop your CSV or Excel files here", "把 CSV 或 Excel 文件拖到这里")}</strong>
                    <span class="button primary">{t!("Choose files", "选择文件")}</span>
                    {file_input()}
                </label>
                <p class="promise">
                    {icon(Icon::Lock)}
                    {t!(
                        "Your files never leave this browser. If you add a model, it sees your question and column names, never a row.",
                        "文件不会离开此浏览器。即使添加了模型，它也只能看到问题和列名，看不到任何一行数据。"
                    )}
                </p>
            </div>
            {stored_workspaces}
            <section class="stack">
                <h2 class="eyebrow">{t!("Or try a sample. No key, no sign-up.", "或者试试示例，无需密钥，无需注册")}</h2>
                <div class="samples">{samples::all().map(sample_button).collect_view()}</div>
            </section>
        </div>
    }
    .into_any()
}

fn sample_button(sample: Sample) -> AnyView {
    view! {
        <button type="button" class="sample" on:click=move |_| samples::resume(sample.id)>
            {icon(sample.icon)} <strong>{sample.title}</strong> <span class="hint">{sample.about}</span>
        </button>
    }
    .into_any()
}

fn stored_workspaces() -> Option<AnyView> {
    let stored = Some(app().stored.get()).filter(|stored| !stored.is_empty())?;
    let section = view! {
        <section class="stack">
            <h2 class="eyebrow">{t!("Kept in this browser", "保存在此浏览器中")}</h2>
            <ul class="kept card">{stored.into_iter().map(stored_workspace).collect_view()}</ul>
        </section>
    };
    Some(section.into_any())
}

fn stored_workspace(summary: Summary) -> AnyView {
    let Summary { id, name, files, saved_at, .. } = summary;
    let locale = crate::preferences::language().pick("en-CA", "zh-CN");
    let day = js_sys::Date::new(&saved_at.into()).to_locale_date_string(locale, &js_sys::Object::new());
    let details = format!("{day} · {}", files.join(", "));
    let question = t!(
        "Delete \"{name}\" with its answers and definitions from this browser? Your original files are not touched.",
        "要从此浏览器中删除“{name}”及其回答和定义吗？原始文件不受影响。"
    );
    let id = StoredValue::new(id);
    let delete = move || {
        if window().confirm_with_message(&question) == Ok(true) {
            workspace::delete_stored(id.get_value());
        }
    };
    view! {
        <li>
            <button type="button" class="open" on:click=move |_| workspace::open_stored(id.get_value())>
                <strong>{name}</strong> <span class="hint">{details}</span>
            </button>
            {button("quiet", t!("Export", "导出"), move || workspace::export_stored(id.get_value()))}
            {button("quiet", t!("Delete", "删除"), delete)}
        </li>
    }
    .into_any()
}
