//! The distributor's rows, from a day-by-day simulation: an order taken on a visit has a route on the same day.
//! Prices rose at the start of 2026, and three clients have "Restaurante" in their name.

use chrono::{Datelike, NaiveDate};
use fastrand::Rng;
use serde::Serialize;

use crate::calendar::{AS_OF, date, is_weekend};
use crate::money::Cents;
use crate::random::{chance, one_of, weighted};

const SEED: u64 = 1;
const FIRST_DAY: NaiveDate = date(2025, 1, 2);

/// Name, category, today's price in cents, units to a case, popularity.
const PRODUCTS: [(&str, &str, i64, u32, u32); 12] = [
    ("Extra Virgin 250 ml", "Classic oils", 690, 12, 6),
    ("Extra Virgin 500 ml", "Classic oils", 1190, 12, 12),
    ("Extra Virgin 1 L", "Classic oils", 1850, 6, 10),
    ("Extra Virgin 5 L", "Classic oils", 6400, 3, 9),
    ("Organic Picual 500 ml", "Premium oils", 1580, 6, 6),
    ("Early Harvest Hojiblanca 500 ml", "Premium oils", 2150, 6, 4),
    ("Mild Blend 5 L", "Cooking oils", 3900, 3, 7),
    ("Pomace 10 L", "Cooking oils", 4600, 2, 5),
    ("Chilli Infusion 250 ml", "Flavoured oils", 840, 6, 3),
    ("Lemon Infusion 250 ml", "Flavoured oils", 840, 6, 2),
    ("Sherry Vinegar 375 ml", "Pantry", 560, 12, 4),
    ("Gordal Olives 800 g", "Pantry", 720, 6, 5),
];

/// A rep, their region, its usual kilometres from one client to the next, and its clients.
const TERRITORIES: [(&str, &str, u32, [&str; 8]); 4] = [
    (
        "Lucía Ortega",
        "Sevilla",
        14,
        [
            "Restaurante La Alameda",
            "Taberna El Candil",
            "Hotel Los Naranjos",
            "Supermercado Triana Sur",
            "Ultramarinos Doña Pepa",
            "La Despensa del Arenal",
            "Catering Azahar",
            "Bodega San Telmo",
        ],
    ),
    (
        "Javier Molina",
        "Málaga",
        22,
        [
            "Restaurante El Faro",
            "Chiringuito Las Dunas",
            "Hotel Mar de Plata",
            "Supermercado La Caleta",
            "Ultramarinos El Perchel",
            "La Despensa Marinera",
            "Catering Biznaga",
            "Hotel Mirador del Sol",
        ],
    ),
    (
        "Carmen Ruiz",
        "Granada",
        31,
        [
            "Restaurante Los Cármenes",
            "Taberna La Acequia",
            "Hotel Sierra Alta",
            "Supermercado La Vega",
            "Ultramarinos Realejo",
            "La Despensa Nazarí",
            "Catering Genil",
            "Mesón El Aljibe",
        ],
    ),
    (
        "Andrés Navarro",
        "Córdoba",
        38,
        [
            "Mesón Los Patios",
            "Taberna La Muralla",
            "Hotel Puente Viejo",
            "Supermercado La Campiña",
            "Ultramarinos San Basilio",
            "La Despensa Califal",
            "Catering Medina",
            "Bodega El Lagar",
        ],
    ),
];

#[derive(Default)]
pub struct Books {
    pub products: Vec<Product>,
    pub reps: Vec<Rep>,
    pub clients: Vec<Client>,
    pub orders: Vec<Order>,
    pub lines: Vec<Line>,
    pub routes: Vec<Route>,
}

#[derive(Serialize)]
pub struct Product {
    pub product_id: String,
    pub product_name: &'static str,
    pub category: &'static str,
    price: Cents,
    #[serde(skip)]
    case_size: u32,
    #[serde(skip)]
    popularity: u32,
}

#[derive(Serialize)]
pub struct Rep {
    pub rep_id: String,
    pub rep_name: &'static str,
}

#[derive(Serialize)]
pub struct Client {
    pub client_id: String,
    pub client_name: &'static str,
    pub client_type: &'static str,
    pub region: &'static str,
}

#[derive(Serialize)]
pub struct Order {
    pub order_id: usize,
    pub order_date: NaiveDate,
    pub client_id: String,
    pub rep_id: String,
    pub channel: &'static str,
}

#[derive(Serialize)]
pub struct Line {
    pub order_id: usize,
    pub product_id: String,
    pub quantity: u32,
    pub unit_price: Cents,
}

#[derive(Serialize)]
pub struct Route {
    pub route_date: NaiveDate,
    pub rep_id: String,
    pub distance_km: u32,
    pub clients_visited: u32,
}

pub fn generate() -> Books {
    let rng = &mut Rng::with_seed(SEED);
    let mut books = Books::opened();
    for day in FIRST_DAY.iter_days().take_while(|&day| day <= AS_OF).filter(|&day| !is_weekend(day)) {
        for territory in 0..TERRITORIES.len() {
            books.work(rng, day, territory);
        }
    }
    books
}

impl Books {
    fn opened() -> Self {
        let mut books = Self::default();
        for (number, (product_name, category, price, case_size, popularity)) in (1..).zip(PRODUCTS) {
            let (product_id, price) = (format!("P{number:02}"), Cents(price));
            books.products.push(Product { product_id, product_name, category, price, case_size, popularity });
        }
        for (number, (rep_name, region, _, clients)) in (1..).zip(TERRITORIES) {
            books.reps.push(Rep { rep_id: format!("R{number}"), rep_name });
            for client_name in clients {
                let client_id = format!("C{:02}", books.clients.len() + 1);
                books.clients.push(Client { client_id, client_name, client_type: client_type(client_name), region });
            }
        }
        books
    }

    /// One rep's day: on the road twice a week, and otherwise taking the odd order at the desk.
    fn work(&mut self, rng: &mut Rng, day: NaiveDate, territory: usize) {
        let (_, _, usual_leg, clients) = TERRITORIES[territory];
        let clients = territory * clients.len()..(territory + 1) * clients.len();
        let demand = match day.month() {
            11 | 12 => 36,
            1 | 8 => 19,
            _ => 26,
        };
        let weekday = day.weekday().num_days_from_monday() as usize;
        if [territory % 3, territory % 3 + 2].contains(&weekday) {
            let clients_visited = rng.u32(2..=5);
            let distance_km = (0..=clients_visited).map(|_| rng.u32(usual_leg / 2..usual_leg * 3 / 2)).sum();
            let rep_id = self.reps[territory].rep_id.clone();
            self.routes.push(Route { route_date: day, rep_id, distance_km, clients_visited });
            for client in rng.choose_multiple(clients, clients_visited as usize) {
                if chance(rng, demand) {
                    self.take_order(rng, day, territory, client, "In person");
                }
            }
        } else if chance(rng, demand) {
            let channel = one_of(rng, &[("Phone", 3), ("Online", if day.year() == 2025 { 1 } else { 3 })]);
            let client = rng.usize(clients);
            self.take_order(rng, day, territory, client, channel);
        }
    }

    fn take_order(&mut self, rng: &mut Rng, order_date: NaiveDate, rep: usize, client: usize, channel: &'static str) {
        let order_id = 5001 + self.orders.len();
        let (client, rep_id) = (&self.clients[client], self.reps[rep].rep_id.clone());
        self.orders.push(Order { order_id, order_date, client_id: client.client_id.clone(), rep_id, channel });
        let most_cases = if client.client_type == "Grocery" { 4 } else { 2 };
        let mut chosen = Vec::new();
        for _ in 0..rng.u32(1..=if channel == "In person" { 4 } else { 2 }) {
            let product = weighted(rng, &self.products, |product| {
                if chosen.contains(&product.product_name) { 0 } else { product.popularity }
            });
            chosen.push(product.product_name);
            self.lines.push(Line {
                order_id,
                product_id: product.product_id.clone(),
                quantity: product.case_size * rng.u32(1..=most_cases),
                unit_price: product.price.times(if order_date.year() == 2025 { 0.94 } else { 1.0 }),
            });
        }
    }
}

fn client_type(name: &str) -> &'static str {
    match name.split(' ').next() {
        Some("Supermercado" | "Ultramarinos") => "Grocery",
        Some("La") => "Delicatessen",
        Some("Catering") => "Caterer",
        _ => "Hospitality",
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_order_taken_in_person_has_a_route_on_that_day() {
        let books = generate();
        for order in books.orders.iter().filter(|order| order.channel == "In person") {
            assert!(books.routes.iter().any(|it| it.route_date == order.order_date && it.rep_id == order.rep_id));
        }
    }
}
