// The player: one playhead for the figure and its timeline, the controls, and choosing among a dataset's clips.

const {skeleton, clips, groups, colours} = JSON.parse(byId("data").textContent);
const solid = skeleton.axes.length === 3, stage = byId("stage");
const view = {...skeleton.view};
const pressed = id => byId(id).ariaPressed === "true";
const press = (id, on = !pressed(id)) => byId(id).ariaPressed = String(on);
let poses, timeline, position, pointer, wanted, lastTick;
let playing = false, drawing = false;

async function open(clip) {
  wanted = clip;
  const unpacked = await Poses.of(clip, skeleton);
  if (wanted !== clip) return;  // Another was chosen meanwhile.
  poses = unpacked;
  byId("about").textContent = clip.about;
  byId("transport").hidden = clip.stop - clip.start < 2;
  Object.assign(byId("scrub"), {min: clip.start, max: clip.stop - 1});
  const ground = skeleton.floor ? Math.max(...clip.extent.slice(0, 2)) : clip.extent[0];
  const [wide, tall] = [ground, clip.extent.at(-1)].map(length => length / clip.body);
  byId("follow").hidden = wide < 2 && tall < 2;
  press("follow", tall > 4 || wide > Math.max(4 * stage.clientWidth / stage.clientHeight, 4));
  timeline = new Timeline(poses, new Map(colours), seek);
  position = clip.start;
  play(!byId("transport").hidden && !matchMedia("(prefers-reduced-motion: reduce)").matches);
}

function seek(frame) {
  position = Math.min(Math.max(Math.floor(frame), poses.clip.start), poses.clip.stop - 1);
  draw();
}

function play(on) {
  if (on && position >= poses.clip.stop - 1) position = poses.clip.start;
  playing = on;
  lastTick = undefined;
  byId("play").textContent = on ? "Pause" : "Play";
  draw();
  if (on && !drawing) drawing = requestAnimationFrame(tick);
}

function tick(now) {
  drawing = playing && requestAnimationFrame(tick);
  if (!playing) return;
  const {start, stop, fps} = poses.clip, before = Math.floor(position);
  // A hidden tab gets no ticks, and should not leap ahead when it is shown again.
  position += Math.min((now - (lastTick ?? now)) / 1000, 1) * fps * byId("speed").value;
  lastTick = now;
  if (position >= stop && !pressed("loop")) {
    position = stop - 1;
    return play(false);
  }
  position = start + (position - start) % (stop - start);
  if (Math.floor(position) !== before) draw();
}

function draw() {
  const {clip} = poses, frame = Math.floor(position), index = poses.index(frame), people = poses.people(index);
  const picture = new Picture(stage, skeleton, pressed("follow") ? poses.around(index) : poses.room, view, 8);
  if (skeleton.floor) picture.floor(clip);
  picture.axes();
  const lanes = clip.lanes.filter(lane => lane.kind === clip.lanes[0].kind);
  const said = lanes.filter(lane => markAt(lane, frame)).map(lane => [lane.person, saying(markAt(lane, frame), frame)]);
  for (const joints of people) {
    picture.body(joints, 1);
    picture.rings(joints);
  }
  people.forEach((joints, person) => {
    const own = said.find(([who]) => who === person);
    if (people.length > 1) picture.above(joints, `person ${person}${own ? `: ${own[1]}` : ""}`);
  });
  byId("caption").textContent = said.find(([who]) => who === null || people.length === 1)?.[1] ?? "";

  const joints = people.flat().filter(joint => joint.state & (SEEN | FILLED));
  const away = joint => Math.hypot(...picture.place(joint.at).map((at, axis) => at - pointer[axis]));
  const pointed = pointer && joints.filter(joint => away(joint) < 14).sort((a, b) => away(a) - away(b))[0];
  const hint = solid ? "Drag to turn" : "";
  byId("joint").textContent = pointed ? pointed.name + (pointed.state & SEEN ? "" : " is missing") : hint;
  const lost = joints.filter(joint => joint.state & FILLED).map(joint => joint.name);
  byId("missing").textContent = !joints.length ? "nobody in view" : lost.length > 3 ? lost.length : lost.join(", ");

  const [now, end] = [frame, clip.stop].map(at => clock(at / clip.fps, 2));
  byId("clock").replaceChildren(`${now} `, element("small", {}, `of ${end} · frame ${frame.toLocaleString("en")}`));
  byId("scrub").value = frame;
  if (!byId("transport").hidden) timeline.show(frame);
}

function turn(yaw, pitch) {
  if (solid) Object.assign(view, {yaw, pitch: Math.min(Math.max(pitch, -90), 90)});
  draw();
}

function step(frames) {
  play(false);
  seek(position + frames);
}

function zoom(factor) {
  if (!byId("transport").hidden) timeline.zoom(factor);
  draw();
}

function chooseGroup(index) {
  const {members} = groups[byId("group").selectedIndex = index];
  byId("clip").replaceChildren(...members.map((member, at) => new Option(`${at + 1}. ${clips[member].name}`)));
  for (const tile of document.querySelectorAll(".tiles button")) tile.ariaPressed = String(tile.dataset.group === `${index}`);
  chooseClip(0);
}

function chooseClip(at) {
  const {members} = groups[byId("group").selectedIndex];
  open(clips[members[byId("clip").selectedIndex = (at + members.length) % members.length]]);
}

byId("play").onclick = () => play(!playing);
byId("loop").onclick = () => press("loop");
byId("follow").onclick = () => (press("follow"), draw());
byId("scrub").oninput = event => seek(event.target.value);
byId("zoom-in").onclick = () => zoom(1 / 3);
byId("zoom-out").onclick = () => zoom(3);
byId("group").onchange = event => chooseGroup(event.target.selectedIndex);
byId("clip").onchange = event => chooseClip(event.target.selectedIndex);
byId("previous").onclick = () => chooseClip(byId("clip").selectedIndex - 1);
byId("next").onclick = () => chooseClip(byId("clip").selectedIndex + 1);
byId("chooser").hidden = clips.length < 2;
byId("group").append(...groups.map(group => new Option(group.title)));
for (const button of document.querySelectorAll("[data-view]")) {
  button.hidden = !solid;
  button.onclick = () => turn(...button.dataset.view.split(" ").map(Number));
}

stage.classList.toggle("solid", solid);
stage.onpointerdown = event => {
  stage.setPointerCapture(event.pointerId);
  pointer = [event.offsetX, event.offsetY];
  draw();
};
stage.onpointermove = event => {
  const before = pointer;
  pointer = [event.offsetX, event.offsetY];
  const [x, y] = pointer.map((at, axis) => event.buttons && before ? (at - before[axis]) / 2 : 0);
  if (poses) turn(view.yaw - x, view.pitch + y);
};
stage.onpointerleave = event => {
  if (event.pointerType === "mouse" && poses) pointer = undefined, draw();
};

const KEYS = {
  " ": () => play(!playing),
  arrowleft: event => step(event.shiftKey ? -Math.round(poses.clip.fps) : -poses.clip.step),
  arrowright: event => step(event.shiftKey ? Math.round(poses.clip.fps) : poses.clip.step),
  home: () => seek(0),
  end: () => step(Infinity),
  "[": () => timeline.skip(-1),
  "]": () => timeline.skip(1),
  p: () => byId("previous").click(),
  n: () => byId("next").click(),
  l: () => press("loop"),
  s: () => byId("speed").value = byId("speed").value === "1" ? "0.25" : "1",
  a: () => turn(view.yaw + 15, view.pitch),
  d: () => turn(view.yaw - 15, view.pitch),
  "+": () => zoom(1 / 3),
  "=": () => zoom(1 / 3),
  "-": () => zoom(3),
};
addEventListener("keydown", event => {
  const action = KEYS[event.key.toLowerCase()];
  const shortcut = (event.ctrlKey || event.metaKey || event.altKey) && !"[]".includes(event.key);  // Brackets may need AltGr.
  if (!poses || !action || shortcut || (event.key === " " && event.target.matches("button, summary"))) return;
  event.preventDefault();
  action(event);
});

addEventListener("click", event => {
  const button = event.target.closest("button, summary");
  if (event.detail) button?.blur();  // After a click with the mouse, Space pauses and does not press it again.
  if (!button?.dataset.group) return;
  chooseGroup(Number(button.dataset.group));
  byId("player").scrollIntoView({block: "nearest"});
});

async function drawThumbnails() {
  for (const tile of document.querySelectorAll(".tiles [data-group]")) {
    const typical = clips[groups[tile.dataset.group].members[0]];
    drawThumbnail(tile.querySelector("canvas"), await Poses.of(typical, skeleton), skeleton.view);
  }
}

addEventListener("resize", () => {
  if (poses) zoom(1);
  drawThumbnails();
});
chooseGroup(0);
drawThumbnails();
