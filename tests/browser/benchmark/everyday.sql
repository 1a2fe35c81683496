-- What people ask of an export of orders, over the TPC-H tables. A comment names each query.

-- units
SELECT sum(l_quantity), avg(l_extendedprice) FROM lineitem;

-- last-quarter
SELECT sum(l_extendedprice * (1 + l_tax)) FROM lineitem WHERE l_receiptdate BETWEEN DATE '1998-04-01' AND DATE '1998-06-30';

-- by-month
SELECT CAST(date_trunc('month', o_orderdate) AS DATE) AS month, count(*), sum(o_totalprice) FROM orders GROUP BY 1 ORDER BY 1;

-- by-label
SELECT l_shipmode, l_shipinstruct, count(*), max(l_extendedprice), avg(l_receiptdate - l_shipdate) FROM lineitem GROUP BY ALL;

-- top-customers
SELECT c_name, sum(o_totalprice) AS spent FROM orders JOIN customer ON c_custkey = o_custkey GROUP BY c_name ORDER BY spent DESC LIMIT 10;

-- buyers
SELECT year(o_orderdate) AS year, count(DISTINCT o_custkey) FROM orders GROUP BY 1;

-- by-country
SELECT n_name, sum(l_extendedprice * (1 - l_discount)) FROM lineitem
LEFT JOIN orders ON o_orderkey = l_orderkey LEFT JOIN customer ON c_custkey = o_custkey LEFT JOIN nation ON n_nationkey = c_nationkey
WHERE o_orderdate >= DATE '1997-01-01' AND o_orderdate < DATE '1998-01-01' GROUP BY n_name;

-- late-share
SELECT l_shipmode, avg(CASE WHEN l_receiptdate > l_commitdate THEN 1 ELSE 0 END) FROM lineitem GROUP BY 1;

-- largest-rows
SELECT l_orderkey, l_linenumber, l_extendedprice FROM lineitem ORDER BY l_extendedprice DESC, l_orderkey, l_linenumber LIMIT 20;

-- days-between-orders
SELECT avg(gap) FROM (SELECT o_orderdate - lag(o_orderdate) OVER (PARTITION BY o_custkey ORDER BY o_orderdate) AS gap FROM orders);

-- never-ordered
SELECT count(*) FROM customer WHERE NOT EXISTS (SELECT 1 FROM orders WHERE o_custkey = c_custkey);

-- search
SELECT count(*) FROM part WHERE p_name ILIKE '%Lemon%';
