// The shapes of the API's answers. The Go types of the same names document their fields.

/**
 * @typedef {object} Answers
 * @property {Run} run
 * @property {Overview} overview
 * @property {Trends} driver
 * @property {Traffic} traffic
 * @property {Worth} worth
 * @property {Highlights} highlights
 * @property {Occasion[]} find
 * @property {Shift} shift
 * @property {Blame} blame
 * @property {Fork} fork
 * @property {Study} study
 */

/**
 * What a view is given. The signal fires when the user leaves it.
 * @typedef {{run: Run, overview: Overview, params: Record<string, string | undefined>, signal: AbortSignal}} Context
 */

/**
 * @typedef {object} Run
 * @property {string} file
 * @property {string} argument
 * @property {string} city
 * @property {string} currency
 * @property {number} drivers
 * @property {number} max_futures
 * @property {string} scenario
 * @property {{seed: number, groups: {policy: string, drivers: number, learns: boolean}[]}} plan
 * @property {Sketch} sketch
 */

/** @typedef {{name: string, x: number, y: number}} Mark */
/** @typedef {Mark & {path: string, radius: number, notable?: boolean, adrift?: boolean}} Zone */
/** @typedef {{kind: "boundaries" | "cells" | "diagram", width: number, height: number, per_km: number, zones: Zone[], landmarks: Mark[]}} Sketch */

/** @typedef {{daily: number[], weekly: number[]}} Trend */
/** @typedef {Record<string, Trend>} Trends */
/** @typedef {{driver: number, net_per_hour: number}} Earner */

/**
 * @typedef {object} Period
 * @property {number} first
 * @property {number} last
 * @property {number} net_per_hour
 * @property {number} served_share
 * @property {number} wait_minutes
 * @property {number} empty_share
 * @property {Record<string, number>} funnel
 * @property {Record<"lowest" | "p10" | "median" | "p90" | "highest", Earner> & {bins: number[]}} incomes
 */

/**
 * @typedef {object} Overview
 * @property {"running" | "replaying" | "complete" | "incomplete"} state
 * @property {number} days
 * @property {number} logged
 * @property {string} digest
 * @property {number} requests
 * @property {number} served
 * @property {number} transitions
 * @property {Period[]} periods
 * @property {[number, number]} income_range
 * @property {Trends} trends
 * @property {Trend[]} groups
 */

/** @typedef {{from: number, to: number, drivers: number}} Flow */
/** @typedef {{clock: string, rain: boolean, requests: number[], unserved: number[], free: number[], surge?: number[], flows: Flow[]}} TrafficHour */
/** @typedef {{day: number, date: string, hours: TrafficHour[]}} Traffic */
/** @typedef {{day: number, hours: {drivers: number, values: number[]}[]}} Worth */

/** @typedef {Record<"driver" | "day" | "rides" | "hours" | "net" | "net_per_hour" | "return" | "forecast" | "choice_cost" | "surprise" | "home_index", number> & Record<"date" | "policy" | "home" | "start" | "end", string>} ShiftBrief */
/** @typedef {Record<"shifts" | "first_day" | "last_day", number> & Record<"worst" | "best" | "surprising", ShiftBrief[]>} Highlights */
/** @typedef {ShiftBrief & {learning?: object, frozen: boolean, decisions: Decision[]}} Shift */
/** @typedef {Record<"id" | "time" | "zone" | "action" | "why" | "outcome", string> & Record<"seconds" | "zone_index" | "reward", number>} Occasion */
/** @typedef {Record<"reward" | "rate" | "minutes" | "discount" | "next" | "before" | "td_error", number> & {writes: {cell: string, step: number, change: number}[]}} Update */
/** @typedef {Occasion & Consequences} Decision */

/**
 * @typedef {object} Consequences
 * @property {number} probability
 * @property {Option[]} options
 * @property {number} chosen
 * @property {number} [runner_up]
 * @property {string} [advice]
 * @property {number} minutes
 * @property {number} to_index
 * @property {Record<string, number>} reward_parts
 * @property {number} return
 * @property {number} surprise
 * @property {Update} [update]
 * @property {string} [credited_to]
 * @property {{decision: string, share: number}[]} [reached]
 * @property {{code: string, text: string, decision?: string}[]} [flags]
 */

/**
 * @typedef {object} Option
 * @property {number} number
 * @property {string} action
 * @property {"wait" | "go" | "take"} verb
 * @property {number} to_index
 * @property {number} minutes
 * @property {number} net
 * @property {number} [value]
 * @property {number} [courtesy]
 * @property {number} visits
 * @property {number} [surge]
 * @property {{number: number, from: string, from_index: number, pay: number}} [offer]
 */

/** @typedef {{label: string, contribution: number, largest?: string}} Share */

/**
 * @typedef {object} Blame
 * @property {Occasion} decision
 * @property {Option} option
 * @property {Option} [against]
 * @property {number} value
 * @property {{label: string, weight: number, holds: number, contribution: number}[]} terms
 * @property {Share[]} parts
 * @property {Share[]} by_path
 * @property {Share[]} by_day
 * @property {Share[]} by_zone
 * @property {number} sources
 * @property {(Occasion & {weight: number, contribution: number})[]} largest
 * @property {{day: number, value: number}[]} history
 * @property {number} flip_count
 * @property {(Occasion & {before: number, after: number})[]} flips
 */

/** @typedef {{mean: number, low: number | null, high: number | null}} Interval */
/** @typedef {{net: number, rides: number, decisions: Occasion[]}} Course */
/** @typedef {{count: number} & Record<"driver" | "others" | "fleet", Interval & {win_rate: number, differences: number[]}>} Futures */

/**
 * @typedef {object} Fork
 * @property {Occasion} decision
 * @property {string} instead
 * @property {number | null} predicted
 * @property {boolean} diverged
 * @property {Record<"driver" | "others" | "fleet" | "served" | "touched", number> & Record<"logged" | "forked", Course>} that_day
 * @property {Futures | null} futures
 * @property {string} command
 */

/** @typedef {{command: string, metrics: Metric[], report: Comparison | Adoption | Sweep}} Study */
/** @typedef {{key: string, label: string, unit: "money" | "share" | "minutes" | "index"}} Metric */
/** @typedef {{city: string, currency: string, from?: string} & Record<"drivers" | "requests_per_day" | "seed" | "replicates" | "train_days" | "test_days", number>} Setting */
/** @typedef {{seed: number, net_per_hour: number, digest: string, command: string}} Replicate */
/** @typedef {{diff: number} & Record<"ci_low" | "ci_high" | "diff_pct" | "ci_low_pct" | "ci_high_pct", number | null>} Difference */
/** @typedef {{curve: (Difference & {day: number})[], gain: Difference, exploring_cost: Interval}} Learning */
/** @typedef {{name: string, sees: string, learning?: Learning, runs: Replicate[]} & Record<string, any>} Standing its other keys are the metrics' */
/** @typedef {Standing & Difference & {wins: number, verdict: "better" | "worse" | "inconclusive" | "none", differences: Record<string, Interval>}} Contender */
/** @typedef {Setting & {baseline: Standing, results: Contender[]}} Comparison */
/** @typedef {Difference & {net_per_hour: number}} Part */
/** @typedef {{share: number, figures: Record<string, number>, runs: Replicate[]} & Record<"adopters" | "others" | "fleet", Part | null>} AdoptionPoint */
/** @typedef {Setting & {policy: string, others: string, points: AdoptionPoint[]}} Adoption */
/** @typedef {{values: string[], figures: Record<string, Interval>, runs: Replicate[]}} Combination */
/** @typedef {Setting & {axes: {key: string, values: string[]}[], seeds: number[], combinations: Combination[]}} Sweep */

export {};
