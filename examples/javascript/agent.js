// A ridesim agent on the official NATS client. docs/protocol.md describes the messages.
//
//   npm ci && NATS_URL=nats://127.0.0.1:4222 node agent.js
//   ridesim run --nats nats://127.0.0.1:4222 --policy agent:js

import { connect } from "@nats-io/transport-node";

/**
 * @typedef {{ action: "wait" | "go" | "take" | "rest", to: number, minutes: number, net: number }} Option
 * @typedef {{ driver: number, zone: number, minutes_left: number, reward: number, options: Option[] }} Turn
 * @typedef {{ type: "brief" } | { type: "tick", day: number, clock: string, turns: Turn[] }} Message
 */

/**
 * Takes the offer that pays best per minute. Option 0 is waiting, or resting when her shift ends.
 * @param {Turn} turn
 * @returns {number} an index into the turn's options
 */
function decide({ options }) {
  const rates = options.map((option) => (option.action === "take" ? option.net / Math.max(option.minutes, 1) : 0));
  return rates.indexOf(Math.max(...rates));
}

const servers = process.env.NATS_URL;
if (!servers) throw new Error("set NATS_URL to the address of the NATS server");
const nats = await connect({ servers, token: process.env.NATS_TOKEN, maxReconnectAttempts: -1 });
console.log("driving for runs with --policy agent:js");

// A message comes again if its reply is late. That is harmless here, since nothing is remembered.
for await (const request of nats.subscribe("ridesim.offers.agent-js.>")) {
  /** @type {Message} */
  const message = request.json();
  request.respond(JSON.stringify(message.type === "tick" ? { decisions: message.turns.map(decide) } : {}));
}
