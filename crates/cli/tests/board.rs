//! The first board, a board's scope and a pivot table's totals. Expected figures are worked out here, with no query.

mod in_process;

use chrono::{Datelike, Days, NaiveDate};
use futures::executor::block_on;
use in_process::Tables;
use tieout_analyst::Conversation;
use tieout_report::{Board, Chart, ChartForm, Pin, Pivot, PivotShare, Tile, board_html};
use tieout_types::plan::ValueFilter;
use tieout_types::stored::Link;
use tieout_types::{
    Answer, Ask, BoardPeriod, DateRange, Finding, Grain, Language, Period, Request, SourceFile, Status,
};

const PRODUCTS: [(&str, i64); 3] = [("Apron", 24), ("Spoon", 7), ("Mug", 18)];

/// A line of an order.
struct OrderLine {
    order: usize,
    day: NaiveDate,
    country: &'static str,
    product: &'static str,
    amount: i64,
    is_voided: bool,
}

fn day(text: &str) -> NaiveDate {
    text.parse().unwrap()
}

fn lines(first: NaiveDate, last: NaiveDate, random: &mut fastrand::Rng) -> Vec<OrderLine> {
    let days = first.iter_days().take_while(|&day| day <= last).flat_map(|day| [day, day]);
    let mut lines = Vec::new();
    for (order, day) in days.enumerate() {
        let (country, is_voided) = (["DE", "FR"][random.usize(..2)], order % 7 == 3);
        for &(product, price) in &PRODUCTS[..random.usize(1..=3)] {
            lines.push(OrderLine { order, day, country, product, amount: price * random.i64(1..4), is_voided });
        }
    }
    lines
}

/// As Shopify exports them. Each order's total has 5 of shipping on top of its lines.
fn shop(lines: &[OrderLine]) -> Tables {
    let mut csv = "Name,Financial Status,Currency,Total,Created at,Lineitem quantity,Lineitem name,Lineitem price,Shipping Country\n".to_owned();
    for order in lines.chunk_by(|a, b| a.order == b.order) {
        let total = 5 + order.iter().map(|line| line.amount).sum::<i64>();
        for (place, OrderLine { order, day, country, product, amount, is_voided }) in order.iter().enumerate() {
            let status = if *is_voided { "voided" } else { "paid" };
            let (own, country) =
                if place == 0 { (format!("{status},EUR,{total}"), *country) } else { (",,".into(), "") };
            csv += &format!("#{},{own},{day} 12:30:00 +0000,1,{product},{amount},{country}\n", 1001 + order);
        }
    }
    loaded("orders_export.csv", &csv)
}

fn loaded(name: &str, csv: &str) -> Tables {
    let tables = Tables::default();
    tables.define(None);
    tables.handle(Request::Load(SourceFile { name: name.into(), bytes: csv.into() }));
    tables
}

/// The orders' totals, and their number.
fn sales(lines: &[OrderLine], keeps: impl Fn(&OrderLine) -> bool) -> [f64; 2] {
    let kept: Vec<_> = lines.iter().filter(|line| !line.is_voided && keeps(line)).collect();
    let orders = kept.chunk_by(|a, b| a.order == b.order).count() as f64;
    [kept.iter().map(|line| line.amount as f64).sum::<f64>() + 5.0 * orders, orders]
}

fn within(days: DateRange) -> impl Fn(&OrderLine) -> bool {
    move |line| (days.first..=days.last).contains(&Some(line.day))
}

fn first_board(tables: &Tables) -> Board {
    let mut board = Board::default();
    board.adopt(tables.with_analyst(|analyst| block_on(analyst.propose_board())).unwrap());
    board
}

fn worked_out(tables: &Tables, board: &Board) -> (Option<DateRange>, Vec<Tile>) {
    let asks = board.pins.iter().map(|pin| (pin.ask.clone(), pin.keeps_period)).collect();
    let scoped = tables.with_analyst(|analyst| block_on(analyst.scope_board(asks, &board.scope))).unwrap();
    let tile = |scoped: tieout_types::ScopedAsk| {
        let answer = tables.ask(scoped.ask.clone(), &mut Conversation::default()).into();
        Tile { answer, scoped, scope: board.scope.clone(), since: None, look: Default::default() }
    };
    (scoped.days, scoped.tiles.into_iter().map(tile).collect())
}

fn finding(answer: &Answer) -> &Finding {
    answer.finding.as_ref().unwrap_or_else(|| panic!("{}", answer.sentence))
}

fn column(tile: &Tile, column: usize) -> Vec<f64> {
    finding(&tile.answer).rows.rows.iter().filter_map(|row| row[column].as_f64()).collect()
}

fn titles(tiles: &[Tile]) -> Vec<String> {
    tiles.iter().map(Tile::title).collect()
}

fn planned(tables: &Tables, plan: &str) -> Answer {
    tables.ask(
        Ask::Plan { question: String::new(), plan: serde_saphyr::from_str(plan).unwrap() },
        &mut Conversation::default(),
    )
}

#[test]
fn an_export_gets_headlines_a_trend_a_change_and_leaders_on_its_latest_whole_month() {
    let lines = lines(day("2026-01-01"), day("2026-04-17"), &mut fastrand::Rng::with_seed(1));
    let tables = shop(&lines);
    let (days, tiles) = worked_out(&tables, &first_board(&tables));
    assert_eq!(days.unwrap().label(Language::English), "March 2026");
    assert_eq!(titles(&tiles)[..3], ["Sales", "Number of orders", "Average order value"]);
    let charts =
        ["Sales by week", "Where the change in gross sales came from", "Gross sales by product", "Sales by country"];
    assert_eq!(titles(&tiles)[4..], charts);
    assert!(tiles.iter().all(|tile| tile.answer.status == Status::Verified));
    let [march, february] = [3, 2].map(|month| sales(&lines, |line| line.day.month() == month));
    for figure in 0..2 {
        assert_eq!([0, 1].map(|at| column(&tiles[figure], at)[0]), [march[figure], february[figure]]);
    }
    // The weeks from Monday 5 January to Sunday 29 March.
    let week = |number: u32| sales(&lines, |line| line.day.iso_week().week() == number)[0];
    assert_eq!(column(&tiles[4], 1), (2..=13).map(week).collect::<Vec<_>>());
}

#[test]
fn the_boards_period_is_the_latest_that_the_rows_fill() {
    let mut random = fastrand::Rng::with_seed(2);
    for _ in 0..12 {
        let last = day("2026-05-03") - Days::new(random.u64(..60));
        let first = last - Days::new(random.u64(21..100));
        let lines = lines(first, last, &mut random);
        let tables = shop(&lines);
        let mut board = first_board(&tables);
        board.pins.truncate(1);
        let (days, tiles) = worked_out(&tables, &board);
        let (days, Some(BoardPeriod::Latest(grain))) = (days.unwrap(), board.scope.period) else {
            panic!("{first} {last}")
        };
        let earlier = days.earlier(1, grain).unwrap();
        assert!(Some(first) <= earlier.first && days.last <= Some(last), "{first} {last} {days:?}");
        assert!(grain.add(days.first.unwrap(), 2) > last.succ_opt(), "{first} {last} {days:?}");
        let figures = [days, earlier].map(|days| sales(&lines, within(days))[0]);
        assert_eq!((tiles[0].answer.status, [0, 1].map(|at| column(&tiles[0], at)[0])), (Status::Verified, figures));
    }
}

#[test]
fn one_period_and_filter_reach_every_tile_that_can_take_them_and_the_others_say_so() {
    let lines = lines(day("2026-01-01"), day("2026-04-17"), &mut fastrand::Rng::with_seed(3));
    let tables = shop(&lines);
    let typed = |question: &str| tables.ask(Ask::Typed(question.into()), &mut Conversation::default()).again().unwrap();
    let asks = [typed("sales in January 2026"), typed("number of orders"), typed("SELECT count(*) FROM orders_export")];
    let mut board = Board { pins: asks.map(Pin::new).into(), ..Board::default() };
    board.set_period(Some(BoardPeriod::Named("February 2026".parse::<Period>().unwrap())));
    board.scope.filter =
        Some(ValueFilter { dimension: "shipping_country".into(), values: vec!["FR".into()], ..Default::default() });
    let (days, tiles) = worked_out(&tables, &board);
    let expected = sales(&lines, |line| line.day.month() == 2 && line.country == "FR");
    assert_eq!([0, 1].map(|at| column(&tiles[at], 0)[0]), expected);
    assert_eq!(titles(&tiles)[..2], ["Sales", "Number of orders"]);
    assert_eq!(column(&tiles[2], 0), [lines.len() as f64]);
    let subtitles: Vec<_> = tiles.iter().map(Tile::subtitle).collect();
    assert_eq!(subtitles, ["", "", "Not limited to the board's period · Without the board's filter"]);
    let report = board_html("Ours", &board.scope_in_words(days, Language::English), &tiles, &[], Language::English);
    assert!(report.contains("February 2026 · Only shipping country FR") && !report.contains("January"));

    board.pins[0].keeps_period = true;
    let own = &worked_out(&tables, &board).1[0];
    assert_eq!(column(own, 0)[0], sales(&lines, |line| line.day.month() == 1 && line.country == "FR")[0]);
    assert_eq!(own.subtitle(), "1 Jan to 31 Jan 2026");
}

#[test]
fn a_roster_has_no_period_and_its_rate_shows_its_counts() {
    let rows = (0..60).map(|at| {
        let left = if at % 4 == 0 { "Yes" } else { "No" };
        format!("{at},{},2025-{:02}-11,{left}\n", ["Sales", "Works"][usize::from(at >= 20)], at % 12 + 1)
    });
    let tables =
        loaded("staff.csv", &format!("Employee ID,Department,Hire Date,Attrition\n{}", rows.collect::<String>()));
    let (days, tiles) = worked_out(&tables, &first_board(&tables));
    let rate = tiles.iter().find(|tile| tile.title() == "Attrition rate by department");
    let mut counts = finding(&rate.unwrap_or_else(|| panic!("{:?}", titles(&tiles))).answer).counts.clone();
    counts.sort_by(|a, b| a.partial_cmp(b).unwrap());
    assert_eq!((days, counts), (None, vec![Some([5.0, 20.0]), Some([10.0, 40.0])]));
}

#[test]
fn each_samples_first_board_is_verified_throughout() {
    for sample in ["shop", "field-sales", "credit", "hr"] {
        let (tables, folder) = (Tables::default(), format!("{}/../../data/{sample}", env!("CARGO_MANIFEST_DIR")));
        tables.define(Some(&std::fs::read_to_string(format!("{folder}/semantic.yaml")).unwrap()));
        for path in std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
            let (name, bytes) = (path.file_name().unwrap().to_str().unwrap().to_owned(), std::fs::read(&path).unwrap());
            name.ends_with(".csv").then(|| tables.handle(Request::Load(SourceFile { name: name.clone(), bytes })));
        }
        let board = first_board(&tables);
        let (days, tiles) = worked_out(&tables, &board);
        assert_eq!(board.scope.period, Some(BoardPeriod::Latest(Grain::Month)), "{sample}");
        assert_eq!(days.unwrap().label(Language::English), "September 2026", "{sample}");
        let doubts: Vec<_> = tieout_report::shared_doubts(&tiles).into_iter().map(|doubt| doubt.words).collect();
        assert!(tiles.len() >= 6 && doubts.is_empty(), "{:?} {doubts:?}", titles(&tiles));
    }
}

#[test]
fn a_pivots_totals_are_of_the_same_rows_and_figure_as_its_cells() {
    let lines = lines(day("2026-01-01"), day("2026-03-31"), &mut fastrand::Rng::with_seed(4));
    let tables = shop(&lines);
    let totals = |plan: &str| {
        let answer = planned(&tables, plan);
        let shares = Pivot::of(finding(&answer), Language::English).unwrap().shares();
        let totals = finding(&answer).totals.clone().unwrap();
        let by_month: Vec<f64> = totals.by_key[0].iter().filter_map(|row| row[1].as_f64()).collect();
        (by_month, totals.whole.as_f64().unwrap(), shares.len())
    };
    let monthly = |figure: &dyn Fn([f64; 2]) -> f64| {
        let months = (1..=3).map(|month| figure(sales(&lines, |line| line.day.month() == month)));
        (months.collect::<Vec<_>>(), figure(sales(&lines, |_| true)))
    };
    // By product, sales are those of the lines, without shipping.
    let (months, whole) = monthly(&|[sales, orders]| sales - 5.0 * orders);
    assert_eq!(totals("{metrics: [sales], grain: month, by: [lineitem_name]}"), (months, whole, 3));
    // An order of several products counts once.
    let (months, whole) = monthly(&|[_, orders]| orders);
    assert_eq!(totals("{metrics: [number_of_orders], grain: month, by: [lineitem_name]}"), (months, whole, 3));
    let (months, whole) = monthly(&|[sales, orders]| sales / orders);
    let (found, all, shares) = totals("{metrics: [average_order_value], grain: month, by: [shipping_country]}");
    assert!(found.iter().chain([&all]).zip(months.iter().chain([&whole])).all(|(a, b)| (a - b).abs() < 1e-9));
    assert_eq!((found.len(), shares), (3, [PivotShare::None].len()));
    // By status, the voided orders are among the cells, and so in the totals.
    let every_order = lines.last().unwrap().order as f64 + 1.0;
    assert_eq!(totals("{metrics: [number_of_orders], grain: month, by: [financial_status]}").1, every_order);
    let top = planned(
        &tables,
        "{metrics: [sales], grain: month, by: [lineitem_name], rank: {metric: sales, end: top, count: 7}}",
    );
    assert!(Pivot::of(finding(&top), Language::English).is_none());
}

#[test]
fn a_cohorts_share_is_of_its_size_and_it_takes_no_period_from_the_board() {
    let visits = "guest,day\nAl,2026-01-02\nBo,2026-01-09\nCy,2026-01-20\nDi,2026-01-21\nAl,2026-02-02\nAl,2026-02-03\n\
                  Ed,2026-02-11\nFe,2026-02-12\nBo,2026-03-04\nCy,2026-03-05\nEd,2026-03-31\n";
    let tables = loaded("visits.csv", visits);
    let answer = planned(
        &tables,
        "- from: visits
- derive: [{named: [came, {window: {kind: {whole: min}, of: {column: day}, per: [{column: guest}]}}]}]
- aggregate:
    by: [{named: [cohort, {bucket: {of: {field: came}, grain: month}}]}, {bucket: {of: {column: day}, grain: month}}]
    measures: [{statistic: [count_distinct, {column: guest}]}]",
    );
    let html = Pivot::of(finding(&answer), Language::English).unwrap().html(PivotShare::OfRow, false);
    let shares = html.split(['<', '>']).filter(|text| text.ends_with('%') || *text == "–");
    let expected = ["100.0%", "25.0%", "50.0%", "100.0%", "–", "100.0%", "50.0%", "100.0%"];
    assert_eq!(shares.take(8).collect::<Vec<_>>(), expected);

    let mut board = Board { pins: vec![Pin::new(answer.again().unwrap())], ..Board::default() };
    board.set_period(Some(BoardPeriod::Named("March 2026".parse().unwrap())));
    let tile = &worked_out(&tables, &board).1[0];
    assert_eq!((&finding(&tile.answer).rows, &tile.scoped.scope.period), (&finding(&answer).rows, &None));
}

#[test]
fn counts_by_bands_of_one_width_are_a_histogram_in_which_an_empty_band_keeps_its_place() {
    let tables = loaded("parcels.csv", "kilos\n1\n4\n12\n31\n");
    let answer =
        planned(&tables, "[{aggregate: {by: [{bins: [{column: parcels.kilos}, 10]}], measures: [{count: parcels}]}}]");
    let chart = Chart::of(finding(&answer), Language::English).unwrap();
    let html = chart.html(600);
    assert_eq!((chart.form(), html.matches("<rect").count()), (ChartForm::Histogram, 3));
    assert!(html.contains("<strong>20 to under 30</strong></div>"), "{html}");
}

#[test]
fn a_link_to_a_why_answer_keeps_its_side_findings_and_is_titled_by_its_reading() {
    let tables = shop(&lines(day("2026-01-01"), day("2026-03-31"), &mut fastrand::Rng::with_seed(5)));
    let sent =
        planned(&tables, "{metrics: [gross_sales], period: March 2026, compare: previous_period, explain: change}");
    let link = Link::to("shop", &Answer { question: "and why?".into(), ..sent.clone() }).unwrap();
    let received = tables.ask(Link::parse(&link.fragment()).unwrap().request.unwrap(), &mut Conversation::default());
    assert!(finding(&sent).notes.iter().any(|note| note.contains("contributed most")));
    assert_eq!((&finding(&received).notes, &received.question), (&finding(&sent).notes, &finding(&sent).reading));
}

#[test]
fn retention_in_words_is_a_pivot_table_of_shares() {
    let visits = "customer_id,day\nA,2026-01-02\nB,2026-01-09\nC,2026-01-20\nD,2026-01-21\nA,2026-02-02\nE,2026-02-11\n\
                  F,2026-02-12\nB,2026-03-04\nC,2026-03-05\nE,2026-03-31\n";
    let answer = loaded("visits.csv", visits).ask(Ask::Typed("cohort retention".into()), &mut Conversation::default());
    assert_eq!(answer.sentence.to_string(), "Retention a month on: Jan 2026 (25%) and Feb 2026 (50%).");
    let pivot = Pivot::of(finding(&answer), Language::English).unwrap();
    let html = pivot.html(pivot.usual_share(), false);
    let shares: Vec<_> = html.split(['<', '>']).filter(|text| text.ends_with('%')).collect();
    assert_eq!(shares, ["100.0%", "25.0%", "50.0%", "100.0%", "100.0%", "50.0%", "100.0%"]);
}

#[test]
fn a_products_share_is_of_all_lines_and_not_of_totals_with_shipping() {
    let lines = lines(day("2026-01-01"), day("2026-01-31"), &mut fastrand::Rng::with_seed(7));
    let sum = |product: Option<&str>| {
        let kept = lines.iter().filter(|it| !it.is_voided && product.is_none_or(|own| own == it.product));
        kept.map(|it| it.amount as f64).sum::<f64>()
    };
    let question = Ask::Typed("What percent of sales came from Spoon?".into());
    let answer = shop(&lines).ask(question, &mut Conversation::default());
    let row: Vec<_> = finding(&answer).rows.rows[0].iter().filter_map(|cell| cell.as_f64()).collect();
    assert_eq!(row, [sum(Some("Spoon")) / sum(None), sum(Some("Spoon")), sum(None)]);
}

#[test]
fn a_figure_that_is_also_a_status_starts_a_new_question() {
    let orders = "Name,Financial Status,Total,Refunded Amount,Created at,Lineitem quantity,Lineitem name,Lineitem price\n\
                  #1,refunded,9,9,2026-01-05,1,Mug,9\n#2,paid,7,0,2026-02-05,1,Spoon,7\n#3,refunded,8,8,2026-02-06,1,Mug,8\n";
    let (tables, mut conversation) = (loaded("orders.csv", orders), Conversation::default());
    let mut ask = |question: &str| tables.ask(Ask::Typed(question.into()), &mut conversation);
    let alone = ask("refunds by product");
    ask("sales in February");
    let after = ask("refunds by product");
    assert_ne!(after.status, Status::Verified);
    assert_eq!(after.finding.map(|it| it.rows), alone.finding.map(|it| it.rows));
}
