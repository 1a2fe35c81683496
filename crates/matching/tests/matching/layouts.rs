use tieout_matching::{MatchOptions, NearMissKind, Sides};

use crate::{outline, tie, tie_with};

const INVOICES: &str = "\
Invoice No,Client,Date,Total
INV-0041,Alder,2026-01-13,100.10
INV-0042,Birch,2026-01-14,200.20
INV-0043,Cedar,2026-01-15,300.30
INV-0044,Cedar,2026-01-16,400.40
INV-0045,Elm,2026-01-17,500.50
INV-0046,Fir,2026-01-18,600.60
";

#[test]
fn references_are_found_in_any_spelling_in_parts_and_in_lists() {
    let receipts = "Day,Text,Paid
2026-02-13,wire inv 41 thanks,100.10
2026-02-14,INV0042 first,150.00
2026-02-15,Invoice no. 42 rest,50.20
2026-02-16,for INV-0043 and 44,700.70
2026-02-17,inv-45,495.50
2026-02-18,rent of unit 46,75.00
";
    assert_eq!(outline(&tie(INVOICES, receipts)), "1=1 2=2+3 3+4=4 5=5/5");
}

#[test]
fn a_payment_of_another_invoice_and_a_second_payment_are_not_taken() {
    let receipts = "Day,Text,Paid
2026-01-14,INV-0041,100.10
2026-01-14,INV-0007,200.20
2026-01-16,INV-0043,300.30
2026-01-17,INV-0043,300.30
2026-01-18,INV-0045,500.50
";
    let result = tie(INVOICES, receipts);
    assert_eq!(outline(&result), "1=1 5=5 3?3+4");
    assert_eq!(result.duplicates.right, [[2, 3]]);
    assert_eq!((result.near_misses[0].rows, result.near_misses[0].kind), (Sides::new(1, 1), NearMissKind::SameAmount));
}

#[test]
fn debits_and_credits_meet_signed_amounts_in_either_sense() {
    let bank = "Date,Amount\n2026-03-14,-10.50\n2026-03-15,20.25\n2026-03-16,-31.00\n2026-03-16,-44.00\n";
    let columns = "Date,Debit,Credit\n2026-03-13,,10.50\n2026-03-14,20.25,\n2026-03-15,,31.00\n2026-03-15,44.00,\n";
    let marks = "Date,Sum,Way\n2026-03-13,10.50,DR\n2026-03-14,20.25,CR\n2026-03-15,31.00,DR\n2026-03-15,44.00,CR\n";
    for ledger in [columns, marks] {
        let result = tie(ledger, bank);
        assert_eq!(outline(&result), "1=1 2=2 3=3");
        assert_eq!(result.near_misses[0].kind, NearMissKind::OppositeSign);
    }
}

#[test]
fn a_name_breaks_a_tie_and_nearness_does_not() {
    let ledger = "Date,Payee,Amount
2026-03-13,Alder Ltd,50.00
2026-03-13,Birch Ltd,50.00
2026-03-14,Cedar Ltd,70.00
2026-03-15,Cedar Ltd,70.00
";
    let bank = "Date,Text,Amount\n2026-03-14,TO BIRCH,-50.00\n2026-03-15,TO ALDER,-50.00\n2026-03-15,TO CEDAR,-70.00\n";
    assert_eq!(outline(&tie(ledger, bank)), "1=2 2=1 3+4?3");
}

#[test]
fn the_net_of_charges_adds_up_to_their_payout() {
    let charges = "id,gross,fee,net,payout
c1,10.50,0.50,10.00,po_a1
c2,21.00,1.00,20.00,po_a1
c3,42.10,2.00,40.10,po_b2
c4,5.25,0.25,5.00,po_b2
c5,7.35,0.35,7.00,
";
    let result = tie(charges, "id,Amount\npo_b2,45.10\npo_a1,30.00\n");
    assert_eq!(outline(&result), "1+2=2 3+4=1");
    assert_eq!((result.bridge.totals.left.amount, result.bridge.missing.left.amount), (8210, 700));
}

#[test]
fn a_days_sales_add_up_to_a_deposit() {
    let sales = "Day,Amount
2026-03-13,1.10\n2026-03-13,2.25\n2026-03-14,3.30\n2026-03-14,4.45\n2026-03-15,5.50\n2026-03-15,6.65\n2026-03-16,9.99
";
    let result = tie(sales, "Day,Amount\n2026-03-14,3.35\n2026-03-15,7.75\n2026-03-16,12.15\n");
    assert_eq!(outline(&result), "1+2=1 3+4=2 5+6=3");
    assert_eq!(result.too_recent.left, [6]);
}

#[test]
fn two_versions_without_ids_show_their_changed_cells() {
    let before = "Shop,Item,Sales\nNorth,Tea,1.50\nNorth,Jam,2.50\nSouth,Tea,3.50\nSouth,Jam,4.50\n";
    let after = "Shop,Item,Sales\nSouth,Tea,3.75\nNorth,Jam,2.50\nNorth,Tea,1.50\nWest,Jam,4.50\n";
    let result = tie(before, after);
    assert_eq!(outline(&result), "1=3 2=2 3=1/-0.25");
    assert_eq!(
        result.changes.iter().map(|change| &change.cells).collect::<Vec<_>>(),
        [&Sides::new("3.5".into(), "3.75".into())]
    );
}

#[test]
fn row_numbers_are_no_references() {
    let left = "No,Amount\n1,10.10\n2,20.20\n3,30.30\n4,40.40\n";
    assert_eq!(outline(&tie(left, "Line,Amount\n1,10.10\n2,20.20\n3,40.40\n4,55.00\n")), "1=1 2=2 4=3");
}

#[test]
fn amounts_are_exact_unless_a_tolerance_is_set() {
    let (left, right) =
        ("Day,Amount\n2026-03-13,10.10\n2026-03-14,20.20\n", "Day,Amount\n2026-03-13,10.10\n2026-03-14,20.22\n");
    let result = tie(left, right);
    assert_eq!((outline(&result).as_str(), result.near_misses[0].kind), ("1=1", NearMissKind::CloseAmount));
    let (_, result) = tie_with(left, right, &MatchOptions { tolerance: 0.02, ..MatchOptions::default() }).unwrap();
    assert_eq!(outline(&result), "1=1 2=2/-0.02");
}

#[test]
fn what_cannot_be_tied_out_is_refused_with_its_cause() {
    let euros = "Amount,Currency\n1.50,eur\n2.50,eur\n";
    for (right, code) in [
        ("Text,Amount\na,$1.50\nb,$2.50\n", "matching.different_currencies"),
        ("Amount,Currency\n1.50,EUR\n2.50,GBP\n", "matching.mixed_currencies"),
        ("Name,Town\nAda,Leeds\nBo,York\n", "matching.nothing_to_match_on"),
        ("Date,Amount\n03/04/2026,1.50\n05/06/2026,2.50\n", "matching.dates_in_doubt"),
    ] {
        assert_eq!(tie_with(euros, right, &MatchOptions::default()).unwrap_err().message.code, code);
    }
    assert_eq!(outline(&tie(euros, "Text,Amount\na,€1.50\nb,€2.50\n")), "1=1 2=2");
}

#[test]
fn a_mistyped_reference_counts_only_with_its_amount() {
    let receipts = "Day,Text,Paid
2026-02-13,paid INV-0041,100.10
2026-02-14,paid INV-0024,200.20
2026-02-15,paid INV-0034,150.00
2026-02-17,paid INV-0045,500.50
";
    assert_eq!(outline(&tie(INVOICES, receipts)), "1=1 2=2 5=4");
}

#[test]
fn a_failed_attempt_pays_nothing() {
    let payments = "Payment,For,Amount,Status
a,INV-0041,100.10,Failed
b,INV-0041,100.10,Paid
c,INV-0042,200.20,Failed
d,INV-0043,300.30,Paid
";
    assert_eq!(outline(&tie(INVOICES, payments)), "1=2 3=4");
}

#[test]
fn a_stranger_with_an_open_invoices_amount_does_not_pay_it() {
    let receipts = "Day,Payer,Text,Paid
2026-01-14,ALDER,INV-0041,100.10
2026-01-15,BIRCH,INV-0042,200.20
2026-01-16,CEDAR,INV-0043,300.30
2026-01-17,TAX OFFICE,refund,400.40
2026-01-18,ELM,INV-0045,500.50
2026-01-19,FIR,thanks,600.60
2026-01-19,ALDER,INV-0047,7.70
2026-01-19,ALDER,INV-0048,8.80
2026-01-19,BIRCH,INV-0049,9.90
2026-01-19,BIRCH,INV-0050,1.10
";
    let more = "INV-0047,Alder,2026-01-18,7.70\nINV-0048,Alder,2026-01-18,8.80
INV-0049,Birch,2026-01-18,9.90\nINV-0050,Birch,2026-01-18,1.10\n";
    assert_eq!(outline(&tie(&[INVOICES, more].concat(), receipts)), "1=1 2=2 3=3 5=5 6=6 7=7 8=8 9=9 10=10");
}

#[test]
fn equal_rents_are_told_apart_by_tenant_and_month() {
    let due =
        "Tenant,Due,Rent\nT-101,2026-01-15,900\nT-102,2026-01-15,900\nT-101,2026-02-15,900\nT-102,2026-02-15,900\n";
    let bank = "Day,Text,Amount
2026-01-14,rent T102,900\n2026-01-17,rent T101,900\n2026-02-16,rent T101,900\n2026-02-18,rent T102,900
";
    assert_eq!(outline(&tie(due, bank)), "1=2 2=1 3=3 4=4");
}

#[test]
fn many_members_who_pay_one_fee_are_told_apart_by_name() {
    let (mut due, mut bank) = ("Member,Due,Fee\n".to_owned(), "Day,Text,Amount\n".to_owned());
    for month in 1..=2 {
        for member in 1000..1500 {
            due += &format!("M-{member},2026-0{month}-15,9.99\n");
            bank += &format!("2026-0{month}-16,dues M{},9.99\n", 2499 - member);
        }
    }
    let expected: Vec<_> = (0..1000).map(|row| format!("{}={}", row + 1, row / 500 * 500 + 500 - row % 500)).collect();
    assert_eq!(outline(&tie(&due, &bank)), expected.join(" "));
}

#[test]
fn a_budget_meets_its_actuals_though_no_amount_agrees() {
    let budget = "Account,Budget\n4000,10.50\n4100,20.50\n4200,30.50\n";
    assert_eq!(outline(&tie(budget, "GL Code,Actual\n4100,21.00\n4000,9.25\n4300,1.00\n")), "1=2/1.25 2=1/-0.5");
}

#[test]
fn an_orders_further_lines_go_with_its_first() {
    let orders = "Order,Item,Total\n#1001,Tea,30.50\n#1001,Jam,\n#1002,Tea,12.25\n#1003,Pot,44.10\n#1004,Cup,9.90\n#1005,Lid,3.30\n";
    let payments = "For,Amount\n#1001,30.50\n#1001,-8.00\n#1002,12.25\n#1003,44.10\n#1004,9.90\n#1005,3.30\n";
    assert_eq!(outline(&tie(orders, payments)), "1+2=1+2/8 3=3 4=4 5=5 6=6");
}

#[test]
fn a_second_payment_is_seen_wherever_its_text_has_the_reference() {
    let receipts = "Day,Text,Paid
2026-01-14,paid inv 41,100.10
2026-01-15,paid INV42,200.20
2026-01-16,paid INV-0043,300.30
2026-01-16,paid INV-0043 again,300.30
2026-01-18,paid INV-0045,500.50
";
    assert_eq!(outline(&tie(INVOICES, receipts)), "1=1 2=2 5=5 3?3+4");
}

#[test]
fn a_payment_less_a_fee_is_offered_on_its_own_day_and_not_a_week_later() {
    let payouts = "Day,Amount\n2026-03-02,10.10\n2026-03-03,20.20\n2026-03-13,400.00\n";
    for (day, offered) in [("13", 1), ("19", 0)] {
        let result = tie(payouts, &format!("Day,Amount\n2026-03-02,10.10\n2026-03-03,20.20\n2026-03-{day},385.00\n"));
        assert_eq!((outline(&result).as_str(), result.near_misses.len()), ("1=1 2=2", offered));
    }
}
