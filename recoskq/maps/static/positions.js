// What the text of a position means, and whether that is within the data's area.

import { get } from "./api.js";

// In metres: from this far beyond the data's extent, one can still walk in.
const OUTSKIRTS = 3000;

export class Positions {
  constructor(info) {
    Object.assign(this, { info, known: new Map() });
  }

  /** Its `position`, and for a name also the `name` that was found and words `about` it. No text means the middle. */
  async find(at, signal) {
    if (!at) return { position: this.info.start };
    const numbers = at.split(/\s*[,;\s]\s*/).map((part) => (part ? Number(part) : NaN));
    // Numbers that are far away may be swapped, which the server can tell.
    if (numbers.length === 2 && numbers.every(Number.isFinite) && !this.metresAway(numbers))
      return { position: numbers };
    if (!this.known.has(at)) this.known.set(at, await get("position", { at }, signal));
    return this.known.get(at);
  }

  /** Names may mean something else after a change to the places. */
  forget() {
    this.known.clear();
  }

  /** How far a position is from the data's area, or 0 if it is near. */
  metresAway(position) {
    const {
      planar,
      extent: [low, high],
    } = this.info;
    const nearest = position.map((number, axis) => Math.min(Math.max(number, low[axis]), high[axis]));
    const metres = planar ? 0 : L.latLng(position).distanceTo(nearest);
    return metres > OUTSKIRTS ? metres : 0;
  }

  text(position) {
    return position.map((number) => Number(this.info.planar ? number.toPrecision(9) : number.toFixed(5))).join(", ");
  }
}
