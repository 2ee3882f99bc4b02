// The lanes under the figure: what the model and the file say, and the missing joints, along a stretch of frames.

const byId = id => document.getElementById(id);
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
const SECONDS_IN_SIGHT = 60, PIXELS_A_SECOND = 16;
const TICKS = [0.1, 0.2, 0.5, 1, 2, 5, 10, 30, 60, 120, 300, 600, 1800, 3600, 7200, 14400, 86400];

// Users' text only ever goes in through `textContent` and attributes.
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function clock(seconds, decimals) {
  const rounded = Number(seconds.toFixed(decimals)), minutes = Math.floor(rounded / 60);
  if (!minutes) return `${rounded.toFixed(decimals)} s`;
  const rest = (rounded % 60).toFixed(decimals).padStart(decimals ? decimals + 3 : 2, "0");
  return minutes < 60 ? `${minutes}:${rest}` : `${Math.floor(minutes / 60)}:${`${minutes % 60}`.padStart(2, "0")}:${rest}`;
}

const markAt = (lane, frame) => lane.marks.findLast(mark => mark.start <= frame && frame < mark.end);

// What a mark says at a frame, such as "squat × 3".
function saying(mark, frame) {
  if (!mark) return "";
  return mark.label + (mark.ends.length > 1 ? ` × ${mark.ends.filter(end => end <= frame + 1).length}` : "");
}

class Timeline {
  constructor(poses, colours, seek) {
    const {clip} = poses;
    Object.assign(this, {poses, clip, colours, seek, frames: clip.stop - clip.start, first: clip.start});
    const seconds = Math.min(SECONDS_IN_SIGHT, byId("player").clientWidth / PIXELS_A_SECOND);
    const crowded = clip.lanes.some(lane => lane.marks.length > 1) && this.frames > 1.5 * seconds * clip.fps;
    this.length = crowded ? Math.ceil(seconds * clip.fps) : this.frames;
    this.lanes = clip.lanes.map(lane => ({...lane, now: element("b"), track: element("div", {className: "track"})}));
    byId("lanes").replaceChildren(...this.lanes.map(lane => element(
      "div", {className: "lane"},
      element("div", {className: "reading"}, element("span", {textContent: lane.name}), lane.now), lane.track,
    )));
    byId("gap-lane").hidden = !clip.gaps;
    byId("timeline").onclick = event => {
      const {left, width} = event.currentTarget.getBoundingClientRect();
      if (!event.target.closest(".mark")) seek(this.first + (event.clientX - left) / width * this.length);
    };
    this.legend();
  }

  // A button for each label that the first lane has, which goes to its next segment.
  legend() {
    const marks = this.lanes.filter(lane => lane.kind === this.lanes[0].kind).flatMap(lane => lane.marks);
    const labels = [...new Set(marks.map(mark => mark.label))];
    byId("legend").replaceChildren(...(marks.length > 1 ? labels : []).map(label => {
      const own = marks.filter(mark => mark.label === label).sort((a, b) => a.start - b.start);
      const total = own.reduce((sum, mark) => sum + mark.ends.length, 0);
      const sizes = counted(own.length, "segment") + (total > own.length ? `, ${counted(total, "repetition")}` : "");
      const onclick = () => this.seek((own.find(mark => mark.start > this.frame) ?? own[0]).start);
      return this.coloured(element("button", {onclick}, `${label} `, element("small", {}, sizes)), label);
    }));
  }

  coloured(node, label) {
    node.style.setProperty("--colour", this.colours.get(label));
    return node;
  }

  percent(frame) {
    return `${100 * (frame - this.first) / this.length}%`;
  }

  zoom(factor) {
    this.length = Math.min(Math.max(Math.round(this.length * factor), Math.ceil(this.clip.fps)), this.frames);
    this.lay(this.frame - this.length / 2);
  }

  // Go to the start of the segment after the playhead, or with -1, before it.
  skip(direction) {
    const starts = this.lanes.flatMap(lane => lane.marks.map(mark => mark.start)).sort((a, b) => a - b);
    const start = direction > 0 ? starts.find(at => at > this.frame) : starts.findLast(at => at < this.frame - this.clip.fps / 2);
    this.seek(start ?? (direction > 0 ? this.frame : this.clip.start));
  }

  // Draw the stretch that starts at a frame.
  lay(first = this.first) {
    this.first = Math.round(Math.min(Math.max(first, this.clip.start), this.clip.stop - this.length));
    const last = this.first + this.length, pixels = byId("timeline").clientWidth / this.length;
    for (const lane of this.lanes) {
      const marks = lane.marks.filter(mark => mark.end > this.first && mark.start < last);
      const ends = marks.flatMap(mark => mark.ends.length > 1 ? mark.ends : []);
      lane.buttons = new Map(marks.map(mark => [mark, this.button(mark, pixels)]));
      lane.track.replaceChildren(
        ...lane.buttons.values(),
        ...(ends.length < this.length * pixels / 3 ? ends : []).map(
          end => element("i", {className: "repetition", style: `left: ${this.percent(end)}`})),
        element("i", {className: "playhead"}),
      );
    }
    this.ruler(pixels);
    if (this.clip.gaps) this.gaps();
    byId("zoom").hidden = this.frames < 10 * this.clip.fps;
    byId("zoom-out").disabled = this.length === this.frames;
  }

  button(mark, pixels) {
    const start = Math.max(mark.start, this.first), end = Math.min(mark.end, this.first + this.length);
    const words = saying(mark, mark.end), [from, to] = [mark.start, mark.end].map(at => clock(at / this.clip.fps, 2));
    const title = `${words}: ${from} to ${to}${mark.note && `, ${mark.note}`}`;
    const onclick = () => this.seek(mark.start);
    const style = `left: ${this.percent(start)}; width: ${100 * (end - start) / this.length}%`;
    const textContent = (end - start) * pixels > 24 ? words : "";
    return this.coloured(element("button", {className: "mark", title, ariaLabel: title, textContent, onclick, style}), mark.label);
  }

  ruler(pixels) {
    const {fps} = this.clip, every = TICKS.find(seconds => seconds * fps * pixels > 64) ?? this.length / fps, ticks = [];
    for (let tick = Math.ceil(this.first / fps / every); tick * every * fps < this.first + this.length - 40 / pixels; tick++) {
      ticks.push(element("span", {style: `left: ${this.percent(tick * every * fps)}`}, clock(tick * every, every < 1 ? 1 : 0)));
    }
    byId("ruler").replaceChildren(...ticks, element("i", {className: "playhead"}));
  }

  // A thin row for each joint, red in every column of pixels in which it is ever missing.
  gaps() {
    const {pen, width, height} = freshPen(byId("gaps")), {poses} = this, tall = height / poses.joints;
    const edges = Array.from({length: width + 1}, (_, x) => poses.index(this.first + x / width * this.length));
    pen.fillStyle = "#e08a8a";
    for (let joint = 0; joint < poses.joints; joint++) {
      for (let x = 0, run = 0; x <= width; x++) {
        let missing = false;
        for (let index = edges[x]; x < width && !missing && index < Math.max(edges[x + 1], edges[x] + 1); index++) {
          for (let person = 0; person < this.clip.people; person++) missing ||= poses.state(person, joint, index) & GAP;
        }
        if (!missing && run) pen.fillRect(x - run, joint * tall, run, tall);
        run = missing ? run + 1 : 0;
      }
    }
  }

  // Move the playhead, turning to another stretch if it has left this one.
  show(frame) {
    if (this.frame === undefined || frame < this.first || frame >= this.first + this.length) this.lay(frame - this.length / 10);
    this.frame = frame;
    byId("timeline").style.setProperty("--playhead", this.percent(frame));
    for (const lane of this.lanes) {
      const mark = markAt(lane, frame), of = mark?.ends.length > 1 ? ` of ${mark.ends.length}` : "";
      lane.now.textContent = mark ? `${saying(mark, frame)}${of}${mark.note && ` (${mark.note})`}` : lane.otherwise;
      lane.track.querySelector(".now")?.classList.remove("now");
      lane.buttons.get(mark)?.classList.add("now");
    }
  }
}
