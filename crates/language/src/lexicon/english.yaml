# The English that the reader knows. `Cue` in cue.rs says what each class does. Periods are in the catalog crate.
# A word that is in no class and in no definition stops the reader, so add only what cannot change the answer.
cues:
  filler: [
    kindly, thanks, thank you, hi, hello, hey, ok, okay, so, well, actually, quickly, quick question, can you,
    could you, would you, will you, can i, could i, may i, can we, could we, do you know, "let's", lets, i want, i need,
    i would like, "i'd like", "we'd like", we need, we want, i want to, i need to, i would like to, "i'd like to",
    "we'd like to", we need to, we want to, "i'd love to", "i'm looking for", i am looking for, "i'm curious about",
    "i'm interested in", i was wondering, i wonder, let me, remind me, remind me of, know, for me, show, show me,
    show us, give, give me, give us, tell me, tell us, tell me about, get me, pull, pull up, bring up, display, find,
    find out, fetch, calculate, compute, work out, check, report, report on, look up, look at, see, view, plot, chart,
    graph, provide, summarize, summarise, a look at, take a look at, have a look at, look like, looks like, how is,
    how are, how was, how were, "how's", how has, how have, doing, look, looking, stand at, come to, came to, amount to,
    amounted to, add up to, figure, figures, numbers, data, results, stats, the company, the business, company wide,
    a table of, a chart of, as a table, as a chart, in a table, the period, period, exactly, run, let me know,
    i want to know, i need to know, any idea, tally, tally up, showing, like, as a whole, where do we stand on,
    where do we stand with, where are we on, where are we with, in the data, in the database, need, want, send me,
    get us, grab, walk me through, take me through, would you mind, mind, pulling, pulling up, "i'd appreciate",
    "i'm after", i am after, "i'm curious", curious, just curious, wondering, quick one, quick, cheers, pls, thx,
    "let's see", "let's have", can i have, could i have, rundown, rundown of, summary, summary of, snapshot,
    overview of, report of, table of, chart of, graph of, exact, precisely, specifically, basis, a figure for,
    the answer, one row, one line, with one row, with one line, stack up, stacked up, shaping up, turn out, turned out,
    work out to, came out at, come out at, come in at, came in at, the months of, the years, time period, timeframe,
    time frame, how big, how large, how high, corresponding, still, respective, shown, listed, displayed, show me how,
    tell me how, see how, trying to, hoping to, hoping for, looking for, looking to, able to, possible to, if possible,
    if you can, if you could, "if you don't mind", when you can, when you get a chance, would it be, is it possible to,
    would it be possible to, would i be, it would be great to, it would be good to, it would be helpful to,
    it would help to, would like, would like to, would love, would love to, like to, love to, want to, need to,
    wanted to, wants to, needs to, interested in, interested to, curious about, curious to, wondering if you could,
    wondering if you can, wondering about, to know, to see, understand, figure out, help me, help me with, help us,
    can someone, can anyone, do you have, have you got, happen to know, any idea of, an idea of, a sense of, a feel for,
    a picture of, a view of, a readout of, an update on, update me on, fill me in on, talk me through, run me through,
    my manager wants, my manager needs, out of curiosity, out of interest, by the way, btw, asap, one more thing,
    another question, i have a question, good morning, good afternoon, good evening, hi there, hey there, hello there,
    sorry, thanks a lot, many thanks, thanks in advance, thank you very much, plz, um, hmm, alright, roughly,
    approximately, ballpark, really, showing me, telling me, giving me, gimme, lemme, prepare, visualize, visualise,
    analyze, analyse, analysis, analysis of, recap, recap of, determine, identify, retrieve, lay out, a bar chart of,
    a line chart of, a pie chart of, as a bar chart, as a line chart, as a pie chart, as a graph, in a chart,
    on a chart, standing at, stands at, stood at, sitting at, running at, comes to, amounts to, adds up to, added up to,
    works out to, worked out to, work out at, worked out at, come out to, came out to, looked, looked like,
    looking like, fared, faring, our company, our business, the whole company, the whole business, the entire company,
    the entire business, on the books, in the system, the dates, the quarters, the span, tracking at, print out,
    draw up, draw me, my boss wants, my boss needs, the boss wants, "i'd love", "we'd love"]
  stop: [
    is, are, was, were, be, been, being, am, "what're", whats, there, that, we, i, "we've", "i've", "we're", you,
    please, "i'm", "i'd", "we'd", me, "there're"]
  article: [the, a, an, our, my, their, its, your, "each one's"]
  punctuation: ["?", ".", "!", ":", ";", '"', "'", "“", "”", "`", "(", ")", "-", "=", "'s", "…"]
  auxiliary: [do, does, did, how did, how do, how does]
  verb: [
    have, has, had, having, get, gets, got, gotten, make, makes, made, done, earn, earned, generate, generates,
    generated, generating, bring in, brings in, brought in, bring, brought, take, took, taken, take in, took in, come,
    comes, came, coming, come in, came in, go, goes, went, place, placed, receive, received, record, recorded, saw,
    seen, hold, holds, held, hit, reach, reached, achieve, achieved, produce, produced, contribute, contributed,
    account for, accounts for, accounted for, perform, performed, performing, located, based, belong, belongs, process,
    processed, handle, handled, log, logged, pull in, pulled in, rack up, racked up, end up with, ended up with, happen,
    happened, occur, occurred, take place, took place, get through, got through, land, manage, managed, collect,
    collected, turn over, turned over, incur, incurred, go through, went through, gone through, come through,
    came through, put through, earn us, earned us, make us, made us, bring us, brought us, getting, making, earns,
    bringing in, brings, bringing, takes, taking, taking in, takes in, comes in, coming in, placing, receives, reaches,
    achieves, produces, contributes, contributing, accounting for, make up, makes up, made up, represent, represents,
    represented, performs, handles, pulls in, pulled, racks up, ring up, rang up, rung up, clock up, clocked up,
    chalk up, chalked up, notch up, notched up, rake in, raked in, yielded, carry out, carried out, totaled, totalled,
    totaling, totalling, exist, exists, situated, belonging, occurs, happens, brought in for us, generated for us,
    made for us, brings us, makes us, earns us, gave us, gives us, hold with us, have with us, responsible for]
  trade: [
    move, moved, shift, shifted, sell, sells, sold, selling, buy, buys, bought, purchased, ordered, spend, spent,
    buying, spends, buy from us, bought from us, buys from us, purchased from us, order from us, ordered from us,
    spend with us, spent with us, spends with us, shopped, shopped with us]
  joined: [
    join, joined, sign up, signed up, register, registered, enrol, enroll, enrolled, hire, hired, created, added,
    joining, signing up, signs up, joined us, signed on, came on board, take on, took on, taken on, recruit, recruited]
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
    either, back in, in the course of, over the course of, covering, sitting in, looking at, live in, lives in,
    living in, reside in, residing in, regarding, with regard to, with respect to, in respect of, as for, spanning,
    for the years, for years, narrowed to, focusing on, focus on]
  of: [of, worth of, out of all]
  from: [from, attributable to, attributed to]
  to: [to, into]
  with: [
    with, whose, where, where it, "where it's", where they, when it, "when it's", included, contain, contained,
    containing, involved, involving, when, that include, that includes, featuring, contains, involve, involves]
  both: [both]
  all: [all, all of, any, everything, anything, everyone, whole, entire]
  only: [
    only, just, alone, solely, counting only, only counting, including only, only including, only include, keep only,
    keeping only, keep just, keeping just, exclusively, purely, nothing but]
  how_many: [
    how many, number of, count of, count, no. of, "# of", count the number of, about how many, around how many, num of,
    nr of, tally of, no of, num, total no., "#"]
  how_much: [how much, amount of, how much money, by how much, about how much, around how much]
  total: [total, totals, sum of, sum, grand total, sum up, add up, total up]
  overall: [
    overall, in total, altogether, combined, together, in all, aggregate, all together, all told, across the board,
    taken together, put together, in aggregate, added together, added up, lumped together, between them, collectively,
    jointly, in sum, as one figure, as a single figure, as one number]
  distinct: [distinct, unique, different]
  average: [average, avg, mean]
  by: [
    by, broken down by, broken out by, split by, grouped by, group by, segmented by, divided up by, across,
    across the different, according to, in terms of, based on, measured by, down by, out by, split across,
    broken down into, split into, by the different, sliced by, cut by, grouped on, broken up by, divided into,
    split out by, split up by, separated by, broken down across, broken out across, distributed by, distributed across,
    spread across, spread by, vary by, varies by, varied by, vary across, varies across, differ by, differs by,
    differ across, differs across, categorized by, categorised by, organized by, organised by, itemized by, itemised by,
    bucketed by, aggregated by, summed by, rolled up by, rolled up to, as measured by, judged by, judging by, going by,
    on the basis of, spread between, spread among, slice by]
  each: [
    each, every, each of, each individual, every single, each and every, each one, each one of, each of them, apiece,
    each of the other, each of the remaining, every combination of, each combination of]
  per: [per]
  breakdown: [
    breakdown, break down, break out, split out, broken out, breakdown of, break, split, group, broken down, wise,
    distribution, mix, level, splits, breaks down, distributed, divided, divide, segmented, itemize, itemise,
    broke down, breaking down, split up, break up, broken up, composition]
  separately: [
    separately, respectively, individually, side by side, one by one, one at a time, next to each other, on their own,
    each on its own]
  what: [what]
  which: [which, which of, which one, which ones]
  who: [who, whom]
  list: [list, list of, name]
  name: [name, names]
  kind: [kind of, kinds of, sort of, sorts of, type of, types of]
  top: [
    top, leading, top performing, number one, "#1", no. 1, top ranked, top ranking, highest ranked, highest ranking,
    highest performing]
  bottom: [bottom, bottom ranked, lowest ranked, lowest ranking, lowest performing, bottom performing]
  most: [
    most, highest, largest, biggest, greatest, single biggest, single highest, peak, longest, busiest, single largest,
    very highest, peaked, leads in, leads on, led in, led on, came first, comes first, ranks first, ranked first,
    ranks highest, ranked highest, came top, comes top, the max, the maximum]
  least: [
    least, lowest, smallest, fewest, shortest, quietest, single lowest, single smallest, very lowest, came last,
    comes last, ranks last, ranked last, ranks lowest, ranked lowest, came bottom, bottomed out, the min, the minimum]
  best: [best, strongest, best performing, single best, very best]
  worst: [worst, weakest, poorest, worst performing, single worst, very worst]
  fastest: [fastest, quickest, most quickly, most rapidly]
  more: [more, higher, larger, bigger, greater]
  less: [less, lower, smaller, fewer]
  degree: [high, low, large, small, big, good, bad, poor]
  sorted: [sorted, sort, ranked, rank, ranking, ranking of, rankings]
  sorted_by: [ordered by, order by, in order of, in rank order by, arranged by]
  descending: [
    descending, desc, descending order, in descending order, highest first, largest first, biggest first, most first,
    highest to lowest, high to low, largest to smallest, most to least, from highest to lowest, from high to low,
    from largest to smallest, from most to least, biggest to smallest, highest at the top, largest at the top,
    biggest at the top, highest on top, top to bottom, from top to bottom, from biggest to smallest, most to fewest,
    from most to fewest, greatest to least, decreasing order, in decreasing order, starting with the highest,
    starting with the largest, starting with the biggest, big to small]
  ascending: [
    ascending, asc, ascending order, in ascending order, lowest first, smallest first, fewest first, lowest to highest,
    low to high, smallest to largest, least to most, from lowest to highest, from low to high, from smallest to largest,
    from least to most, lowest at the top, smallest at the top, lowest on top, least first, smallest to biggest,
    from smallest to biggest, fewest to most, from fewest to most, increasing order, in increasing order,
    starting with the lowest, starting with the smallest, small to big]
  best_first: [best first, best to worst, from best to worst, strongest first]
  worst_first: [worst first, worst to best, from worst to best, weakest first]
  not: [
    not, non, excluding, exclude, excl, except, except for, not counting, not including, other than, apart from,
    aside from, leaving out, leave out, ignoring, ignore, omitting, omit, outside, outside of, "isn't", "aren't",
    "wasn't", "weren't", with the exception of, "don't count", do not count, "don't include", do not include,
    without counting, anything but, anything except, excepting, minus, barring, save for, besides, skipping,
    leaving aside, setting aside, disregarding, neither, everything but, all but, all except, anything other than,
    "didn't", "doesn't", "don't", excl., with the exclusion of, exclusive of, taking out, take out, filter out,
    filtering out, stripping out, strip out, skip, without including, anywhere but, everywhere but, everywhere except,
    everyone but, everyone except, anyone but]
  without: [without, w/o, sans]
  no: [no]
  not_after: [
    excluded, excepted, aside, left out, taken out, filtered out, stripped out, set aside, omitted, ignored,
    not counted, not included]
  above: [
    above, over, more than, greater than, higher than, larger than, bigger than, exceeding, exceeds, exceeded, exceed,
    in excess of, ">", topped, topping, north of, cleared, beat, surpassed, passed, went over, went above, rose above,
    climbed above, came in above, came in over, surpass, surpasses, surpassing, beyond]
  at_least: [
    at least, no less than, not less than, no fewer than, not fewer than, a minimum of, ">=", "≥",
    greater than or equal to, at or above, upwards of, reached, hit, minimum of, at minimum, no lower than, not below,
    not under, equal to or greater than, equal to or more than]
  below: [
    below, under, less than, fewer than, lower than, smaller than, "<", short of, fell short of, fall short of,
    falls short of, falling short of, fell below, fall below, falls below, fell under, dropped below, dipped below,
    stayed below, stayed under, came in below, came in under, south of, beneath, shy of]
  at_most: [
    at most, no more than, not more than, a maximum of, "<=", "≤", not exceeding, up to, less than or equal to,
    at or below, maximum of, no higher than, no greater than, not above, not over, did not exceed, "didn't exceed",
    equal to or less than]
  exactly: [exactly, equal to]
  or_more: [or more, or higher, or above, and above, and up, or over, or greater, "+", plus]
  or_less: [or less, or fewer, or lower, or below, and below, and under, or under]
  between: [between]
  percent: ["%", percent, per cent]
  money: [$, €, £, ¥, dollars, euros, pounds, usd, eur, gbp]
  share: [
    share, shares, share of, shares of, percentage of, percent of, "% of", proportion of, fraction of, portion of,
    percentage share, percent share, "% share", percentage share of, percentage breakdown, with percentages,
    contribution, contribution to, contribution of, percentage contribution, "% contribution", percentage split,
    "% split", "% breakdown", pct of, slice of]
  share_of_total: [
    share of total, share of the total, as a share of total, as a share of the total, as a percentage of total,
    as a percentage of the total, as a percent of total, as a percent of the total, as a % of total, as % of total,
    as a % of the total, "% of total", percent of total, percentage of total, percentage of the total,
    percent of the total, "% of the total", as a share, as a share of, as a percentage of all, as a proportion of total,
    as a proportion of the total, as a fraction of total, as a fraction of the total, proportion of total,
    proportion of the total, share of the whole, share of overall, contribution to total, contribution to the total,
    as shares, as a percentage of, as a percent of, as a % of, as a proportion of, as a fraction of,
    as a share of the whole, as a percentage of the whole]
  in_percent: [
    as a percentage, as a percent, as a %, as percentages, in percent, in %, in percentages, in percentage terms,
    percentage wise, by what percentage, by what percent, by percentage, percentages]
  compare: [
    compare, compared with, compared to, compare with, compare to, compares with, compares to, comparing, comparison,
    comparison of, vs, versus, against, relative to, than, compared, compares, compared against, compare against,
    in comparison to, in comparison with, vs., as opposed to, stack up against, stacks up against, stacked up against,
    stack up to, measure up to, measure up against, contrast, contrasted with, next to, benchmarked against]
  previous_period: [
    previous period, prior period, period before, preceding period, period over period, the period before it]
  previous_year: [
    same period last year, same time last year, same month last year, same quarter last year, this time last year,
    same period a year ago, same period a year earlier, same period the year before, same period the previous year,
    same month a year earlier, same quarter a year earlier, same month the year before, same quarter the year before,
    a year earlier, a year ago, a year before, year over year, year on year, yoy, same point last year,
    this point last year, same point a year ago, same time a year ago, same period of last year,
    same month of last year, same quarter of last year, same period in the previous year,
    same period of the previous year, same month of the previous year, same quarter of the previous year,
    same month in the previous year, same quarter in the previous year, same month the previous year,
    same quarter the previous year, same period in the prior year, same period prior year, same month a year ago,
    same quarter a year ago, same days last year, same dates last year, same stretch last year, one year earlier,
    twelve months earlier, 12 months earlier, a year prior, y/y]
  why: [
    why, why is it that, how come, what drove, what caused, what explains, explain, explain why, what is behind,
    "what's behind", what is driving, "what's driving", what made, reason for, what led to, what accounts for,
    what contributed to, what was behind, what lies behind, reasons for, reason why, cause of, drivers of]
  drop: [
    drop, dropped, dropping, fall, fell, fallen, falling, decline, declined, decrease, decreased, go down, went down,
    gone down, dip, dipped, shrink, shrank, slump, so low, declining, decreases, decreasing, shrunk, shrinking, slumped,
    slipped, plunge, plunged, tanked, going down, goes down]
  rise: [
    rise, rose, risen, rising, increase, increased, go up, went up, gone up, grow, grew, grown, jump, jumped, spike,
    spiked, so high, rises, increases, increasing, grows, growing, climb, climbed, surged, going up, goes up]
  down: [down]
  up: [up]
  change: [change, changed, changes, growth, growth rate, percent change, percentage change, "% change", difference]
  all_time: [
    all time, of all time, ever, to date, so far, since the beginning, since we started, on record, all dates, lifetime,
    thus far, up to now, until now, up until now, till now, since inception, since day one, since the start,
    in our history, over all time]
  now: [now, right now, currently, current, at the moment, at present, as of today, as of now]
  at_end: [at the end of, end of, as of, as at, as of the end of, at the close of]
  vague: [
    recently, recent, lately, of late, these days, nowadays, a while ago, past week, past month, past quarter,
    past year, last few days, last few weeks, last few months, last few years, past few days, past few weeks,
    past few months, past few years, last couple of weeks, last couple of months, recent days, recent weeks,
    recent months, recent years, last several months, the other day, earlier this year, past couple of weeks,
    past couple of months, past several months, last several weeks, past several weeks, a while back, some time ago,
    in recent times, last fortnight, past fortnight]
  latest: [latest, most recent]
  last: [last, this past]
  cumulative: [cumulative, cumulatively]
  over_time: [
    over time, trend, trends, trended, trending, trend of, history, history of, timeline, develop, developed, evolve,
    evolved, evolution, evolution of, progression, time series, trajectory, trendline, trend line]
  fiscal: [fiscal, financial]
  forecast: [forecast, forecasts, forecasted, predict, predicted, prediction, projection, projected]
  future: [will, going to be, expect, expected, next week, next month, next quarter, next year, tomorrow, in the future]
  write: [delete, erase, truncate, insert, drop table, drop the table, wipe, purge, alter, rename, overwrite]
  edit: [set, change, update, raise, lower, reduce, increase, decrease, cut, correct, put, move]
  unrelated: [poem, joke, song, story, haiku, essay, recipe, weather, translate, limerick]
  follow_up: [what about, how about, same for, same but, the same for, same thing for, instead, what if]
  also: [also, then, further, too, as well, break that, break it, break this, split that, split it, split this]
  add: [add]
  it: [it, them, this, is that, was that, of that, of those, of them, of these, show that]
  they: [they]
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
  day: [daily, day by day, on a daily basis, day to day, from day to day]
  week: [weekly, week by week, on a weekly basis, week to week, from week to week]
  month: [monthly, month by month, on a monthly basis, month to month, from month to month]
  quarter: [quarterly, quarter by quarter, on a quarterly basis, quarter to quarter, from quarter to quarter]
  year: [yearly, annual, annually, year by year, on a yearly basis, on an annual basis, year to year, from year to year]
preceding:
  day: [previous day, prior day, day before, day before that, day before it, day prior]
  week: [previous week, prior week, week before, preceding week, week before that, week before it, week prior]
  month: [previous month, prior month, month before, preceding month, month before that, month before it, month prior]
  quarter: [
    previous quarter, prior quarter, quarter before, preceding quarter, quarter before that, quarter before it,
    quarter prior]
  year: [previous year, prior year, year before, preceding year, year before that, year before it, year prior]
over_previous:
  week: [week over week, week on week, w/w]
  month: [month over month, month on month, mom, m/m]
  quarter: [quarter over quarter, quarter on quarter, qoq, q/q]
ends:
  month: [month end, month ends, end of month]
  quarter: [quarter end, quarter ends, end of quarter]
  year: [year end, year ends, end of year]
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
  enlisting: [join, sign, regist, enrol, hire]
  sizing: [largest, biggest, longest, smallest, shortest]
  counting: [count, number]
  vintage: [year, vintage, cohort, season]
  classifying: [category, type, kind, class, method, mode, channel, segment, plan, status, tier, band, group]
  stocked: [stock, inventory, balance]
  cash: [cash, collected, collections, receipts, received, paid, payments]
  pieces: [units, items, pieces, quantity]
  income: [revenue, sales, turnover, income, profit, takings]
  profit: [profit, earnings]
  charge: [
    fee, fees, commission, commissions, tax, taxes, cost, costs, spend, expense, expenses, freight, interest, rent,
    salary, salaries, wages, payroll, maintenance, refunds]
  # The rest are looked for in the question, and are idle only beside the right kind of metric.
  booking: [book, booked, post, posted]
  paying: [pay, pays, paid, charge, charged, spend, spent]
  gaining: [gain, gained, acquire, acquired, onboard, onboarded, opened]
  praising: [
    popular, used, valuable, important, successful, productive, profitable, lucrative, active, frequent, common]
  doing: [
    issue, originate, write, raise, file, lodge, conduct, give, prescribe, administer, host, attract, drive, travel,
    fly, ride, suffer, experience, execute]
  amassing: [cover, serve, work, turn, clock, accumulate]
  starting: [open, start, begin, launch, submit, initiate, create]
  labelling: [use, mark, flag, class, classify, label, tag, categorize, categorise, rate, choose, pick, select, call]
  stage: [
    shipped, dispatched, delivered, fulfilled, approved, issued, sent, placed, opened, started, submitted, booked,
    confirmed, processed, received]
  worth: [value, amount, amounts, worth, dollars]
  volume: [volume, volumes, count, counts]
  result: [performance, number, levels]
  remaining: [left, remaining]
  people: [people, persons]
  sums: [amount, money, cash, value]
  owning: [their, its, "each one's"]
  to_date: [ytd, qtd, mtd, to date, so far]
  growing: [growth]
  relative: [rate, percent, percentage, "%"]
  cashing: [collect, collected, receive, received, receives, receiving]
  flowing: [
    get, got, gotten, make, made, bring, brought, take, took, taken, earn, earned, receive, received, land, landed,
    came in, come in, pull in, pulled in, collect, collected]
  summing: [sum, add up]
  baseline: [on, from, over]
  several: [are, were, have, do, which ones]
  one_of: [which of, which one]
  polar: [is, are, was, were, do, does, did, has, have]
  universal: [all, all of, every, every single, each and every]
  unmeasured: [came first, comes first, came last, comes last, busiest, quietest, longest, shortest]
  merging: [
    sum, sum of, sum up, add up, total up, combined, together, added together, added up, taken together, put together,
    lumped together, as one figure, as a single figure, as one number, altogether]
  resembling: [like]
  pointing: [it, them, those, of those, of them, of these]
  situating: [there, then]
  adding: [add, too, as well]
  replacing: [instead]
  widening: [
    overall, in total, altogether, company wide, the whole company, the whole business, the entire company,
    the entire business, as a whole, across the board]
  dollar: [$, dollars, usd]
  euro: [€, euros, eur]
  pound: [£, pounds, gbp]
# Other ways to say a metric's name. They count only where no definition has that name itself.
rewordings:
  … count: […]
  number of …: […]
  count of …: […]
  num …: […]
  avg …: [average …, mean …]
  average …: [avg …, mean …]
  …revenue: […rev]
  … value: [… worth, worth of …]
  quantity…: [qty…]
# The same for a dimension's name.
dimension_rewordings:
  … type: [kind of …, sort of …]
  … category: [kind of …, sort of …, type of …]
  … class: [kind of …, sort of …, type of …]
  type of …: [kind of …, sort of …, … type]
# Past forms that do not end in "ed", with their plain forms.
irregular: {sold: sell, bought: buy, paid: pay, lent: lend, spent: spend, sent: send, made: make, lost: lose, won: win,
  driven: drive, drove: drive, taken: take, held: hold, given: give, written: write, flown: fly, seen: see, left: leave,
  gave: give, wrote: write, flew: fly, rode: ride, ridden: ride, drew: draw, drawn: draw, began: begin, begun: begin,
  chose: choose, chosen: choose}
