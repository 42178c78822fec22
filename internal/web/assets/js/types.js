// The shapes of the API's answers. The Go types of the same names document their fields.

/**
 * @typedef {object} Answers
 * @property {Run} run
 * @property {Overview} overview
 * @property {Trends} driver
 * @property {Traffic} traffic
 * @property {Worth} worth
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
 * @property {Record<string, number>} fates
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

export {};
