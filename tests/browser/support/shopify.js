// A Shopify orders export with made-up orders. An order's own fields stand on its first line only.

const HEADER = `Name,Email,Financial Status,Paid at,Fulfillment Status,Fulfilled at,Accepts Marketing,Currency,Subtotal,Shipping,Taxes,Total,\
Discount Code,Discount Amount,Shipping Method,Created at,Lineitem quantity,Lineitem name,Lineitem price,Lineitem compare at price,\
Lineitem sku,Lineitem requires shipping,Lineitem taxable,Lineitem fulfillment status,Billing Name,Billing City,Billing Country,\
Notes,Cancelled at,Payment Method,Refunded Amount,Vendor,Id,Tags,Risk Level,Source,Lineitem discount`.split(",");

const PRODUCTS = Object.entries({ "Linen apron": 2_450, "Oak spoon": 675, "Stone mug": 1_820 });
const ORDERS_A_DAY = 2;

/**
 * @param {number} cents
 * @returns {string}
 */
const money = (cents) => (cents / 100).toFixed(2);

/**
 * Orders on each day of the three months up to today. Every seventh is cancelled, and keeps its total.
 * With no shipping, tax, discount or refund, gross, net and total sales are one figure.
 * @param {Date} today
 * @returns {{csv: string, lastMonth: {sales: string, orders: number, cancelled: number}}}
 */
export function shopifyExport(today) {
  const lines = [HEADER.join()];
  const first = Date.UTC(today.getFullYear(), today.getMonth() - 2, 1);
  const days = (Date.UTC(today.getFullYear(), today.getMonth(), today.getDate()) - first) / 86_400_000 + 1;
  let [sales, orders, cancelled] = [0, 0, 0];
  for (let order = 0; order < days * ORDERS_A_DAY; order++) {
    const day = new Date(first + Math.floor(order / ORDERS_A_DAY) * 86_400_000);
    const at = `${day.toISOString().slice(0, 10)} 12:30:00 +0000`;
    const items = PRODUCTS.slice(0, 1 + (order % 3)).map(([name, price], line) => ({ name, price, quantity: 1 + ((order + line) % 4) }));
    const total = items.reduce((sum, { price, quantity }) => sum + price * quantity, 0);
    const isCancelled = order % 7 === 3;
    if (day.getUTCMonth() === (today.getMonth() + 11) % 12) {
      if (isCancelled) cancelled += 1;
      else [sales, orders] = [sales + total, orders + 1];
    }
    const own = {
      "Financial Status": isCancelled ? "voided" : "paid",
      "Paid at": isCancelled ? "" : at,
      "Fulfillment Status": isCancelled ? "unfulfilled" : "fulfilled",
      Currency: "USD",
      Subtotal: money(total),
      Shipping: "0.00",
      Taxes: "0.00",
      Total: money(total),
      "Discount Amount": "0.00",
      "Cancelled at": isCancelled ? at : "",
      "Refunded Amount": "0.00",
      Id: String(5_000_001 + order),
    };
    items.forEach(({ name, price, quantity }, line) => {
      /** @type {Record<string, string>} */
      const cells = {
        ...(line === 0 ? own : {}),
        Name: `#${1_001 + order}`,
        Email: `buyer${order % 23}@example.com`,
        "Created at": at,
        "Lineitem quantity": String(quantity),
        "Lineitem name": name,
        "Lineitem price": money(price),
        "Lineitem discount": "0.00",
      };
      lines.push(HEADER.map((column) => cells[column] ?? "").join());
    });
  }
  const shown = (sales / 100).toLocaleString("en-US", { style: "currency", currency: "USD" });
  return { csv: `${lines.join("\n")}\n`, lastMonth: { sales: shown, orders, cancelled } };
}
