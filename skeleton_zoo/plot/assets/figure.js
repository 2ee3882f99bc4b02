// Unpacking a clip's poses, and drawing them on a canvas. plot/packing.py writes what `Poses` reads.

const SEEN = 1, FILLED = 2, GAP = 4;

class Poses {
  static async of(clip, skeleton) {
    const packed = Uint8Array.from(atob(clip.poses), letter => letter.charCodeAt(0));
    const stream = new Blob([packed]).stream().pipeThrough(new DecompressionStream("deflate"));
    return new Poses(clip, skeleton, new Uint8Array(await new Response(stream).arrayBuffer()));
  }

  constructor(clip, skeleton, bytes) {
    Object.assign(this, {clip, skeleton, joints: skeleton.joints.length, dims: skeleton.axes.length});
    this.held = Math.ceil((clip.stop - clip.start) / clip.step);
    const count = clip.people * this.joints * this.dims * this.held;
    this.values = new Int16Array(count);
    for (let at = 0, value = 0; at < count; at++) {
      const zigzag = bytes[at] | bytes[count + at] << 8;
      this.values[at] = value = (value + (zigzag >> 1 ^ -(zigzag & 1))) & 0xffff;
    }
    this.states = bytes.subarray(2 * count);
  }

  // Which of the held frames shows a frame of the file.
  index(frame) {
    return Math.floor((frame - this.clip.start) / this.clip.step);
  }

  state(person, joint, index) {
    return this.states[(person * this.joints + joint) * this.held + index];
  }

  // Each person's joints, as {at: [right, away, up], state}.
  people(index) {
    return Array.from({length: this.clip.people}, (_, person) => this.skeleton.joints.map((name, joint) => {
      const along = axis => this.values[((person * this.joints + joint) * this.dims + axis) * this.held + index];
      const at = this.dims === 3 ? [along(0), along(1), along(2)] : [along(0), 0, along(1)];
      return {name, at, state: this.state(person, joint, index)};
    }));
  }

  // The box around the whole clip, as its middle and its extent.
  get room() {
    const [a, b, c] = this.clip.extent;
    return {middle: [0, 0, 0], extent: this.dims === 3 ? [a, b, c] : [a, 0, b]};
  }

  // A box that travels with whoever is in view, steadied over a second.
  around(index) {
    const reach = Math.ceil(this.clip.fps / this.clip.step / 2), boxes = [];
    for (let near = Math.max(index - reach, 0); near <= Math.min(index + reach, this.held - 1); near++) {
      const seen = this.people(near).flat().filter(joint => joint.state & SEEN);
      if (seen.length) boxes.push(boxOf(seen));
    }
    if (!boxes.length) return this.room;
    const mean = (part, axis) => boxes.reduce((sum, box) => sum + box[part][axis], 0) / boxes.length;
    return {
      middle: [0, 1, 2].map(axis => mean("middle", axis)),
      extent: [0, 1, 2].map(axis => Math.max(1.4 * this.clip.body, 1.15 * mean("extent", axis))),
    };
  }
}

function boxOf(joints) {
  const ends = pick => [0, 1, 2].map(axis => pick(...joints.map(joint => joint.at[axis])));
  const low = ends(Math.min), high = ends(Math.max);
  return {middle: low.map((end, axis) => (end + high[axis]) / 2), extent: low.map((end, axis) => high[axis] - end)};
}

// A cleared canvas with one pixel of its own for each of the screen's, drawn on in CSS pixels.
function freshPen(canvas) {
  const width = canvas.clientWidth, height = canvas.clientHeight, pen = canvas.getContext("2d");
  const size = [width, height].map(length => Math.round(length * devicePixelRatio));
  if (canvas.width !== size[0] || canvas.height !== size[1]) [canvas.width, canvas.height] = size;
  pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  pen.clearRect(0, 0, width, height);
  return {pen, width, height};
}

const pageStyle = getComputedStyle(document.documentElement);
const colour = name => pageStyle.getPropertyValue(`--${name}`);

// One picture of a box, seen after turning by `yaw` and looking down by `pitch`, in degrees.
class Picture {
  constructor(canvas, skeleton, box, {yaw, pitch}, margin) {
    Object.assign(this, freshPen(canvas), {skeleton, box});
    const [[cy, sy], [cp, sp]] = [yaw, pitch].map(angle => [Math.cos, Math.sin].map(f => f(angle * Math.PI / 180)));
    this.turn = [[cy, sy, 0], [-sy * sp, cy * sp, cp]];
    const span = row => row.reduce((sum, share, axis) => sum + Math.abs(share) * box.extent[axis], 1);
    this.scale = Math.min(this.width / span(this.turn[0]), (this.height - 2 * margin) / span(this.turn[1]));
    this.pen.lineCap = "round";
    this.pen.font = "13px system-ui, sans-serif";
    this.pen.textAlign = "center";
  }

  turned(vector) {
    const [right, up] = this.turn.map(row => row[0] * vector[0] + row[1] * vector[1] + row[2] * vector[2]);
    return [right, -up];
  }

  place(at) {
    const [x, y] = this.turned(at.map((value, axis) => value - this.box.middle[axis]));
    return [this.width / 2 + this.scale * x, this.height / 2 + this.scale * y];
  }

  lines(pairs, style, width) {
    Object.assign(this.pen, {strokeStyle: style, lineWidth: width});
    this.pen.beginPath();
    for (const [from, to] of pairs) {
      this.pen.moveTo(...from);
      this.pen.lineTo(to[0] + 0.01, to[1]);  // A line of no length would not be drawn.
    }
    this.pen.stroke();
  }

  floor({extent: [across, deep], body, floor}) {
    const cell = Math.max(body / 3, across / 40, deep / 40), pairs = [];
    const [x, y] = [across, deep].map(length => Math.ceil(length / 2 / cell));
    const corner = (i, j) => this.place([i * cell, j * cell, floor]);
    for (let i = -x; i <= x; i++) pairs.push([corner(i, -y), corner(i, y)]);
    for (let j = -y; j <= y; j++) pairs.push([corner(-x, j), corner(x, j)]);
    this.lines(pairs, "#dde3e9", 1);
  }

  // The directions in which the file's own x, y and z grow.
  axes() {
    const origin = [36, this.height - 36], own = this.skeleton.axes;
    this.pen.fillStyle = colour("muted");
    own.forEach(([name, sign], index) => {
      const axis = own.length === 3 ? index : 2 * index;
      const [x, y] = this.turned([0, 1, 2].map(each => each === axis ? sign : 0));
      if (Math.hypot(x, y) < 0.25) return;
      this.lines([[origin, [origin[0] + 19 * x, origin[1] + 19 * y]]], colour("faint"), 1.5);
      this.pen.fillText(name, origin[0] + 27 * x, origin[1] + 27 * y + 4);
    });
  }

  body(joints, weight) {
    const places = joints.map(joint => this.place(joint.at)), seen = index => joints[index].state & SEEN;
    weight *= joints.length > 200 ? 0.35 : joints.length > 40 ? 0.6 : 1;
    for (const [side, bones] of Object.entries(this.skeleton.bones)) {
      const whole = bones.filter(bone => bone.every(seen)).map(([a, b]) => [places[a], places[b]]);
      this.lines(whole, colour(side), 3 * weight);
      this.lines(bones.flat().filter(seen).map(index => [places[index], places[index]]), colour(side), 7 * weight);
    }
  }

  rings(joints) {
    Object.assign(this.pen, {strokeStyle: colour("red"), lineWidth: 1.2});
    for (const joint of joints.filter(each => each.state & FILLED)) {
      this.pen.beginPath();
      this.pen.arc(...this.place(joint.at), joints.length > 40 ? 2.5 : 4, 0, 2 * Math.PI);
      this.pen.stroke();
    }
  }

  above(joints, words) {
    const places = joints.filter(joint => joint.state & SEEN).map(joint => this.place(joint.at));
    if (!places.length) return;
    const at = [places.reduce((sum, [x]) => sum + x, 0) / places.length, Math.min(...places.map(([, y]) => y)) - 10];
    Object.assign(this.pen, {fillStyle: colour("ink"), strokeStyle: "white", lineWidth: 4, lineJoin: "round"});
    this.pen.strokeText(words, ...at);
    this.pen.fillText(words, ...at);
  }
}

// A clip in one small picture: the pose that is furthest from its first, over faint others.
function drawThumbnail(canvas, poses, view) {
  const moments = [0.05, 0.25, 0.4, 0.5, 0.6, 0.75].map(share => poses.people(Math.floor(share * poses.held)));
  const seen = moments.flat(2).filter(joint => joint.state & SEEN), first = moments[0].flat();
  if (!seen.length) return;
  const change = people => people.flat().reduce((sum, {at, state}, index) => {
    const from = first[index], shift = from.state & SEEN ? Math.hypot(at[0] - from.at[0], at[2] - from.at[2]) : 0;
    return state & SEEN ? sum + poses.clip.body / 10 + shift : sum;
  }, 0);
  moments.sort((a, b) => change(a) - change(b));
  const picture = new Picture(canvas, poses.skeleton, boxOf(seen), view, 5);
  for (const people of moments) {
    picture.pen.globalAlpha = people === moments.at(-1) ? 1 : 0.1;
    for (const joints of people) picture.body(joints, 0.55);
  }
}
