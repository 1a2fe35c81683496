# The English that the reader knows. `Cue` in words.rs says what each class does. Periods are in the catalog crate.
# A word that is in no class and in no definition stops the reader, so add only what cannot change the answer.
cues:
  filler: [
    kindly, thanks, thank you, hi, hello, hey, ok, okay, so, well, actually, quickly, quick question, can you,
    could you, would you, will you, can i, could i, may i, can we, could we, do you know, "let's", lets, i want,
    i need, i would like, "i'd like", "we'd like", we need, we want, i want to, i need to, i would like to,
    "i'd like to", "we'd like to", we need to, we want to, "i'd love to", "i'm looking for", i am looking for,
    "i'm curious about", "i'm interested in", i was wondering, i wonder, let me, remind me, remind me of, know, for me,
    show, show me, show us, give, give me, give us, tell me, tell us, tell me about, get me, pull, pull up, bring up,
    display, find, find out, fetch, calculate, compute, work out, check, report, report on, look up, look at, see,
    view, plot, chart, graph, provide, summarize, summarise, a look at, take a look at, have a look at, look like,
    looks like, how is, how are, how was, how were, "how's", how has, how have, doing, look, looking, stand at,
    come to, came to, amount to, amounted to, add up to, figure, figures, numbers, data, results, stats, the company,
    the business, company wide, a table of, a chart of, as a table, as a chart, in a table, the period, period,
    exactly, run, let me know, i want to know, i need to know, any idea, tally, tally up, showing, keep, keeping, like,
    as a whole, where do we stand on, where do we stand with, where are we on, where are we with, in the data,
    in the database, need, want, send me, get us, grab, walk me through, take me through, would you mind, mind,
    pulling, pulling up, "i'd appreciate", "i'm after", i am after, "i'm curious", curious, just curious, wondering,
    quick one, quick, cheers, pls, thx, "let's see", "let's have", can i have, could i have, rundown, rundown of,
    summary, summary of, snapshot, overview of, report of, table of, chart of, graph of, exact, precisely,
    specifically, basis, a figure for, the answer, one row, one line, with one row, with one line, stack up,
    stacked up, shaping up, turn out, turned out, work out to, came out at, come out at, come in at, came in at,
    the months of, the years, time period, timeframe, time frame, how big, how large, how high, corresponding, still,
    respective, shown, listed, displayed, show me how, tell me how, see how]
  stop: [
    is, are, was, were, be, been, being, am, "what're", whats, there, that, we, i, "we've", "i've", "we're", you,
    please]
  article: [the, a, an, our, my, their, its, your]
  punctuation: ["?", ".", "!", ":", ";", '"', "'", "“", "”", "`", "(", ")", "-", "=", "'s", "…"]
  auxiliary: [do, does, did, how did, how do, how does]
  verb: [
    have, has, had, having, get, gets, got, gotten, make, makes, made, done, earn, earned, generate, generates,
    generated, generating, bring in, brings in, brought in, bring, brought, take, took, taken, take in, took in, come,
    comes, came, coming, come in, came in, go, goes, went, place, placed, receive, received, record, recorded, saw,
    seen, hold, holds, held, hit, reach, reached, achieve, achieved, produce, produced, contribute, contributed,
    account for, accounts for, accounted for, perform, performed, performing, located, based, belong, belongs, process,
    processed, handle, handled, log, logged, pull in, pulled in, rack up, racked up, end up with, ended up with,
    happen, happened, occur, occurred, take place, took place, get through, got through, land, manage, managed,
    collect, collected, turn over, turned over, incur, incurred, go through, went through, gone through,
    come through, came through, put through, earn us, earned us, make us, made us, bring us, brought us, live, lives,
    living, residing]
  trade: [move, moved, shift, shifted, sell, sells, sold, selling, buy, buys, bought, purchased, ordered, spend, spent]
  joined: [join, joined, sign up, signed up, register, registered, enrol, enroll, enrolled, hire, hired, created, added]
  beyond: [
    we buy, we bought, we order, we ordered, we purchased, we spend, we spent, i buy, i bought, i order, i ordered,
    i spend, i spent, on average, per cent of, same as, each other, of all of, out of, across every]
  comma: [","]
  and: [and, "&", as well as, along with, together with, alongside, and also]
  or: [or, nor, and/or]
  but: [but]
  preposition: [
    in, for, at, on, during, within, among, amongst, throughout, via, through, using, over, across, under, inside,
    when it comes to, filtered to, filtered by, filter by, filter to, limited to, restricted to, limit to, restrict to,
    either, back in, in the course of, over the course of, covering, sitting in, looking at]
  of: [of, worth of]
  from: [from, attributable to, attributed to]
  to: [to, into]
  with: [
    with, whose, where, where it, "where it's", where they, when it, "when it's", included, contain, contained,
    containing, involved, involving]
  both: [both]
  all: [all, all of, any, everything, anything, everyone, whole, entire]
  only: [only, just, alone, solely, counting only, only counting, including only, only including, only include]
  how_many: [how many, number of, count of, count, no. of, "# of", count the number of]
  how_much: [how much, amount of, how much money]
  total: [total, totals, sum of, sum, grand total, sum up, add up]
  overall: [
    overall, in total, altogether, combined, together, in all, aggregate, all together, all told, across the board,
    taken together, put together, in aggregate]
  distinct: [distinct, unique, different]
  average: [average, avg, mean]
  by: [
    by, broken down by, broken out by, split by, grouped by, group by, segmented by, divided up by, across,
    across the different, according to, in terms of, based on, measured by, down by, out by, split across,
    broken down into, split into, by the different, sliced by, cut by, grouped on, broken up by, divided into,
    split out by, split up by, separated by]
  each: [each, every, each of, each individual]
  per: [per]
  breakdown: [
    breakdown, break down, break out, split out, broken out, breakdown of, break, split, group, broken down, wise,
    distribution, mix, level, splits, breaks down]
  separately: [separately, respectively, individually, side by side]
  what: [what]
  which: [which, which of, which one, which ones]
  who: [who, whom]
  list: [list, list of, name]
  name: [name, names]
  top: [top, leading, top performing]
  bottom: [bottom]
  most: [most, highest, largest, biggest, greatest, single biggest, single highest, peak, longest, busiest]
  least: [least, lowest, smallest, fewest, shortest, quietest]
  best: [best, strongest, best performing]
  worst: [worst, weakest, poorest, worst performing]
  more: [more, higher, larger, bigger, greater]
  less: [less, lower, smaller, fewer]
  degree: [high, low, large, small, big, good, bad, poor]
  sorted: [sorted, sort, ranked, rank, ranking, ranking of, rankings]
  sorted_by: [ordered by, order by, in order of]
  descending: [
    descending, desc, descending order, in descending order, highest first, largest first, biggest first, most first,
    highest to lowest, high to low, largest to smallest, most to least, from highest to lowest, from high to low,
    from largest to smallest, from most to least, biggest to smallest]
  ascending: [
    ascending, asc, ascending order, in ascending order, lowest first, smallest first, fewest first, lowest to highest,
    low to high, smallest to largest, least to most, from lowest to highest, from low to high,
    from smallest to largest, from least to most]
  not: [
    not, non, excluding, exclude, excl, except, except for, not counting, not including, other than, apart from,
    aside from, leaving out, leave out, ignoring, ignore, omitting, omit, outside, outside of, "isn't", "aren't",
    "wasn't", "weren't", with the exception of, "don't count", do not count, "don't include", do not include,
    without counting, anything but, anything except, excepting, minus, barring, save for, besides, skipping,
    leaving aside, setting aside, disregarding, neither, everything but, all but, all except,
    anything other than]
  without: [without]
  not_after: [excluded, excepted, aside, left out]
  above: [
    above, over, more than, greater than, higher than, larger than, bigger than, exceeding, exceeds, exceeded, exceed,
    in excess of, ">", topped, topping, north of, cleared, beat, surpassed]
  at_least: [
    at least, no less than, not less than, no fewer than, not fewer than, a minimum of, ">=", "≥",
    greater than or equal to, at or above, upwards of]
  below: [below, under, less than, fewer than, lower than, smaller than, "<", short of]
  at_most: [
    at most, no more than, not more than, a maximum of, "<=", "≤", not exceeding, up to, less than or equal to,
    at or below]
  exactly: [exactly, equal to]
  or_more: [or more, or higher, or above, and above, and up, or over, or greater]
  or_less: [or less, or fewer, or lower, or below, and below, and under, or under]
  between: [between]
  percent: ["%", percent, per cent]
  money: [$, €, £, ¥, dollars, euros, pounds, usd, eur, gbp]
  share: [
    share, shares, share of, shares of, percentage of, percent of, "% of", proportion of, fraction of, portion of,
    percentage share, percent share, "% share", percentage share of, percentage breakdown, with percentages]
  share_of_total: [
    share of total, share of the total, as a share of total, as a share of the total, as a percentage of total,
    as a percentage of the total, as a percent of total, as a percent of the total, as a % of total, as % of total,
    as a % of the total, "% of total", percent of total, percentage of total, percentage of the total,
    percent of the total, "% of the total", as a share, as a share of, as a percentage of all]
  compare: [
    compare, compared with, compared to, compare with, compare to, compares with, compares to, comparing, comparison,
    comparison of, vs, versus, against, relative to, than]
  previous_period: [previous period, prior period, period before, preceding period, period over period]
  previous_year: [
    same period last year, same time last year, same month last year, same quarter last year, this time last year,
    same period a year ago, same period a year earlier, same period the year before, same period the previous year,
    same month a year earlier, same quarter a year earlier, same month the year before, same quarter the year before,
    a year earlier, a year ago, a year before, year over year, year on year, yoy]
  why: [
    why, why is it that, how come, what drove, what caused, what explains, explain, explain why, what is behind,
    "what's behind", what is driving, "what's driving", what made, reason for]
  drop: [
    drop, dropped, dropping, fall, fell, fallen, falling, decline, declined, decrease, decreased, go down, went down,
    gone down, dip, dipped, shrink, shrank, slump, so low]
  rise: [
    rise, rose, risen, rising, increase, increased, go up, went up, gone up, grow, grew, grown, jump, jumped, spike,
    spiked, so high]
  down: [down]
  up: [up]
  change: [change, changed, changes, growth, growth rate, percent change, percentage change, "% change", difference]
  all_time: [
    all time, of all time, ever, to date, so far, since the beginning, since we started, on record, all dates,
    lifetime]
  now: [now, right now, currently, current, at the moment, at present, as of today, as of now]
  at_end: [at the end of, end of, as of, as at, as of the end of, at the close of]
  vague: [
    recently, recent, lately, of late, latest, most recent, these days, nowadays, a while ago, past week, past month,
    past quarter, past year, last few days, last few weeks, last few months, last few years, past few days,
    past few weeks, past few months, past few years, last couple of weeks, last couple of months, recent days,
    recent weeks, recent months, recent years, last several months, the other day, earlier this year]
  over_time: [over time, trend, trends, trended, trending, trend of, history, history of, timeline]
  fiscal: [fiscal, financial]
  forecast: [forecast, forecasts, forecasted, predict, predicted, prediction, projection, projected]
  future: [will, going to be, expect, expected, next week, next month, next quarter, next year, tomorrow, in the future]
  write: [delete, erase, truncate, insert, drop table, drop the table, wipe, purge, alter, rename, overwrite]
  edit: [set, change, update, raise, lower, reduce, increase, decrease, cut, correct, put, move]
  unrelated: [poem, joke, song, story, haiku, essay, recipe, weather, translate, limerick]
  follow_up: [what about, how about, same for, same but, the same for, same thing for, instead, what if]
  also: [also, then, further, too, as well, add, break that, break it, break this, split that, split it, split this]
  it: [it, them, this, is that, was that, of that, of those, of them, of these, show that]
  those: [those, ones, the ones]
  overview: [
    what data do i have, what data do we have, what data is there, what data is available, what is in my data,
    "what's in my data", what is in this data, "what's in this data", what is in the data, "what's in the data",
    what can i ask, what can i ask you, what questions can i ask, what can you do, what can you tell me, overview,
    give me an overview, overview of my data, overview of the data, describe my data, describe the data, help,
    what tables do i have, what tables are there, what metrics do i have, what metrics are there,
    what metrics are available, what is loaded]
  how: [
    how did you do that, how did you get that, how did you calculate that, how did you compute that,
    how did you work that out, how was that calculated, how was this calculated, how was that computed,
    how is that calculated, where did that come from, where does that number come from, show your work,
    show your working, explain that, show me the sql, what sql did you run, how did you get that number]
units:
  day: [day, days, date]
  week: [week, weeks]
  month: [month, months, calendar month]
  quarter: [quarter, quarters, calendar quarter]
  year: [year, years, calendar year]
every:
  day: [daily, day by day, on a daily basis]
  week: [weekly, week by week, on a weekly basis]
  month: [monthly, month by month, on a monthly basis]
  quarter: [quarterly, quarter by quarter, on a quarterly basis]
  year: [yearly, annual, annually, year by year, on a yearly basis, on an annual basis]
preceding:
  day: [previous day, prior day, day before]
  week: [previous week, prior week, week before, preceding week]
  month: [previous month, prior month, month before, preceding month]
  quarter: [previous quarter, prior quarter, quarter before, preceding quarter]
  year: [previous year, prior year, year before, preceding year]
over_previous:
  week: [week over week, week on week]
  month: [month over month, month on month, mom]
  quarter: [quarter over quarter, quarter on quarter, qoq]
# Words that are looked for in the definitions' own names.
hints:
  welcome: [revenue, sales, sold, profit, margin, income, turnover, takings, earnings, orders, order, units, bookings]
  unwelcome: [
    cost, costs, refund, refunds, refunded, return, returns, returned, cancelled, canceled, cancellation, late, lost,
    loss, problem, failed, overdue, churn, tax, discount, discounts, expense, expenses, spend, debt, default,
    defaulted, defaults, complaints, errors, defects, delay, delays, backlog, tickets, incidents, arrears, waste,
    adverse]
  trading: [sale, sales, sold, revenue, order, orders, turnover]
  origin: [origin, source, from, departure, sender, pickup]
  destination: [destination, to, arrival, recipient, dropoff, dest]
  joining: [join, sign, regist, enrol, hire, creat, crtd]
  sizing: [largest, biggest, longest, smallest, shortest]
  counting: [count, number]
  vintage: [year, vintage, cohort, season]
  income: [revenue, sales, turnover, income, profit, takings]
  charge: [
    fee, fees, commission, commissions, tax, taxes, cost, costs, spend, expense, expenses, freight, interest, rent,
    salary, salaries, wages, payroll, maintenance, refunds]
  # The rest are looked for in the question, and are idle only beside the right kind of metric.
  booking: [book, booked, post, posted]
  paying: [pay, pays, paid, charge, charged, spend, spent]
  gaining: [gain, gained, acquire, acquired, onboard, onboarded, opened]
  praising: [popular, used, valuable, important, successful, productive]
# Other ways to say a metric's name. They count only where no definition has that name itself.
rewordings:
  … count: […]
  number of …: […]
  count of …: […]
  num …: […]
  avg …: [average …, mean …]
  average …: [avg …, mean …]
# Past forms that do not end in "ed", with their plain forms.
irregular: {sold: sell, bought: buy, paid: pay, lent: lend, spent: spend, sent: send, made: make, lost: lose, won: win,
  driven: drive, drove: drive, taken: take, held: hold, given: give, written: write, flown: fly, seen: see, left: leave}
