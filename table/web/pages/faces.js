// The drawings on the tiles, each in a box of 60 by 80.

const [RED, GREEN, BLUE, INK, IVORY] = ["#c0202a", "#0f7040", "#1b4596", "#17202e", "#fffdf4"];
const [PINK, GOLD, PURPLE, BROWN] = ["#df4f7e", "#dd9410", "#8348ad", "#6b4226"];
const COLOURS = { r: RED, g: GREEN, b: BLUE };

export function svg(tag, attrs, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attrs)) node.setAttribute(name, value);
  node.append(...children.flat(Infinity));
  return node;
}

const disc = (cx, cy, r, fill) => svg("circle", { cx, cy, r, fill });
const shape = (d, fill) => svg("path", { d, fill });
const line = (d, stroke, width) =>
  svg("path", { d, stroke, fill: "none", "stroke-width": width, "stroke-linecap": "round" });
const glyph = (text, x, y, size, fill) =>
  svg("text", { x, y, fill, "font-size": size, class: "glyph" }, text);
const placed = (x, y, turn, ...parts) =>
  svg("g", { transform: `translate(${x} ${y}) rotate(${turn})` }, parts);
const around = (count, x, y, draw) =>
  Array.from({ length: count }, (_, at) => placed(x, y, (360 * at) / count, draw()));

/** Read a layout: "x,y,colour" for each mark, and for a leaning bamboo its angle. */
const marks = (layout) =>
  layout.split(" ").map((mark) => {
    const [x, y, colour, turn = 0] = mark.split(",");
    return { x, y, colour: COLOURS[colour], turn };
  });

const DOTS = {
  2: [14, "30,23,g 30,57,b"],
  3: [11, "16,17,b 30,40,r 44,63,g"],
  4: [11.5, "17,24,b 43,24,g 17,56,g 43,56,b"],
  5: [10, "16,19,b 44,19,g 30,40,r 16,61,g 44,61,b"],
  6: [9.6, "19,16,g 41,16,g 19,44,r 41,44,r 19,65,r 41,65,r"],
  7: [8.2, "13,13,g 30,21,g 47,29,g 20,49,r 40,49,r 20,67,r 40,67,r"],
  8: [8.4, "20,13,b 40,13,b 20,31,b 40,31,b 20,49,b 40,49,b 20,67,b 40,67,b"],
  9: [8.2, "12.5,18,b 30,18,b 47.5,18,b 12.5,40,r 30,40,r 47.5,40,r 12.5,62,g 30,62,g 47.5,62,g"],
};

function dots(rank) {
  if (rank === 1) {
    return [
      [disc(30, 40, 25, GREEN), around(16, 30, 40, () => disc(0, -21, 2, IVORY))],
      [disc(30, 40, 17, IVORY), around(8, 30, 40, () => disc(0, -10.5, 4.6, RED))],
      [disc(30, 40, 8, IVORY), disc(30, 40, 5.5, BLUE)],
    ];
  }
  const [radius, layout] = DOTS[rank];
  return marks(layout).map(({ x, y, colour }) => [
    disc(x, y, radius, colour),
    disc(x, y, radius * 0.66, IVORY),
    disc(x, y, radius * 0.47, colour),
    disc(x, y, radius * 0.14, IVORY),
  ]);
}

const BAMBOOS = {
  2: [29, "30,23,g 30,57,g"],
  3: [29, "30,23,g 17,57,g 43,57,g"],
  4: [29, "18,23,g 42,23,g 18,57,g 42,57,g"],
  5: [29, "14,23,g 46,23,g 30,40,r 14,57,g 46,57,g"],
  6: [29, "14,23,g 30,23,g 46,23,g 14,57,g 30,57,g 46,57,g"],
  7: [20, "30,17,r 14,40,g 30,40,b 46,40,g 14,63,g 30,63,b 46,63,g"],
  8: [28, "10,22,g 23,23,g,30 37,23,g,-30 50,22,g 10,58,g 23,57,g,-30 37,57,g,30 50,58,g"],
  9: [20, "14,17,g 30,17,r 46,17,g 14,40,g 30,40,r 46,40,g 14,63,g 30,63,r 46,63,g"],
};

function bamboos(rank) {
  const [length, layout] = BAMBOOS[rank];
  const end = length / 2 - 1.8;
  return marks(layout).map(({ x, y, colour, turn }) =>
    placed(
      x,
      y,
      turn,
      svg("rect", { x: -3.3, y: -end, width: 6.6, height: 2 * end, fill: colour }),
      line(`M-3.4 ${-end}h6.8M-3.4 0h6.8M-3.4 ${end}h6.8`, colour, 3.4),
      line(`M0 ${2.4 - end}V-2.8M0 2.8V${end - 2.4}`, IVORY, 1.3),
    ),
  );
}

function bird() {
  const plume = (turn, colour) =>
    placed(
      33,
      44,
      turn,
      shape("M0 0C-3 10-7 22 0 32C7 22 3 10 0 0", colour),
      disc(0, 23, 2.8, IVORY),
      disc(0, 23, 1.6, RED),
    );
  return [
    [plume(-44, GREEN), plume(-22, BLUE), plume(0, GREEN)],
    [line("M22 46l-2 13M27 47l-3 11", RED, 1.6), line("M7 63l20-6", GREEN, 3.6)],
    shape("M15 19C15 9 29 9 29 19C29 26 44 30 42 48C30 54 12 46 14 33C15 27 18 25 15 19", GREEN),
    shape("M15 28C11 40 19 49 29 50C22 44 19 37 20 28Z", RED),
    shape("M25 29C36 24 48 31 53 42C42 46 27 43 25 29", BLUE),
    line("M30 32q9 1 16 7M31 37q5 3 10 3", IVORY, 1.1),
    [shape("M16 15l-9 4l9 3Z", GOLD), disc(21, 17, 2.5, IVORY), disc(20.6, 17, 1.3, INK)],
    line("M23 11l1-5M25 12l5-5M27 14l6-2", RED, 2),
  ];
}

const leaf = (x, y, turn, colour = GREEN) =>
  placed(x, y, turn, shape("M0 0Q-6-9 0-21Q6-9 0 0", colour));
const blossom = (x, y, size, colour, petals = 5) => [
  around(petals, x, y, () =>
    svg("ellipse", { cy: -size * 0.6, rx: (size * 1.8) / petals, ry: size * 0.42, fill: colour }),
  ),
  disc(x, y, size * 0.22, colour === GOLD ? RED : GOLD),
];

const FLOWERS = {
  春: () => [line("M30 74Q22 60 24 44", GREEN, 2), leaf(29, 72, 55), leaf(27, 69, -60),
    blossom(23, 45, 14, PINK), blossom(44, 50, 7, PINK)],
  夏: () => [line("M8 71q7-4 14 0t15 0t15 0", BLUE, 2), shape("M10 62q20-10 40 0q-20 9-40 0", GREEN),
    [-70, 70, -36, 36, 0].map((turn, at) => leaf(30, 57, turn, at < 2 ? RED : PINK))],
  秋: () => [line("M22 75q6-8 7-19", BROWN, 2), [-115, 115, -75, 75].map((turn) => leaf(29, 56, turn, GOLD)),
    [-38, 38, 0].map((turn) => leaf(29, 55, turn, RED))],
  冬: () => [around(6, 29, 53, () => line("M0 0v-20M-5-16l5 5l5-5", BLUE, 2.2)), disc(29, 53, 4, BLUE)],
  梅: () => [line("M12 74l10-16l-4-22M22 58l22-6", BROWN, 3), blossom(18, 36, 11, RED),
    blossom(42, 52, 11, RED), blossom(33, 69, 6, PINK)],
  蘭: () => [line("M28 74Q22 52 7 54M28 74Q36 48 53 54M28 74Q38 62 50 68M28 74Q28 54 21 42", GREEN, 2.4),
    blossom(20, 38, 13, PURPLE, 6)],
  菊: () => [line("M28 75V52", GREEN, 2), leaf(28, 74, 62), leaf(28, 74, -62), blossom(27, 47, 17, GOLD, 14)],
  竹: () => [line("M18 73V59M18 54V41M18 36V25", GREEN, 5), leaf(21, 56, 62), leaf(21, 57, 105),
    leaf(22, 58, 145), line("M46 73V64M46 60V48", GREEN, 3), leaf(20, 39, 100)],
};

function flower(number) {
  const [name, draw] = Object.entries(FLOWERS)[number - 1];
  const [own, other] = number <= 4 ? [RED, BLUE] : [BLUE, RED];
  const count = ((number - 1) % 4) + 1;
  return [draw(), glyph(name, 42, 27, 25, own), glyph(count, 12, 19, 18, other)];
}

const frame = (inset, width) =>
  svg("rect", {
    ...{ x: inset, y: inset + 2, width: 60 - 2 * inset, height: 76 - 2 * inset, rx: 3 },
    ...{ fill: "none", stroke: BLUE, "stroke-width": width },
  });

const HONOURS = { E: "東", S: "南", W: "西", N: "北", C: "中", F: "發" };

function drawing(name) {
  const rank = Number(name[0]);
  if (name === "B") return [frame(11, 4), frame(17, 1.5)];
  if (name in HONOURS) return glyph(HONOURS[name], 30, 59, 50, { C: RED, F: GREEN }[name] ?? INK);
  if (name[0] === "f") return flower(Number(name[1]));
  if (name[1] === "p") return dots(rank);
  if (name[1] === "s") return rank === 1 ? bird() : bamboos(rank);
  return [glyph("一二三四伍六七八九"[rank - 1], 30, 34, 33, INK), glyph("萬", 30, 71, 38, RED)];
}

/** Dots and bamboos can be counted, so only tiles that must be read have an index. */
function index(name) {
  const isRead = name in HONOURS || name === "B" || name[1] === "m";
  return isRead ? svg("text", { x: 2.5, y: 13, class: "index" }, name[0]) : [];
}

function back() {
  const diamond = (size) => `M30 ${40 - size}l${size} ${size}l${-size} ${size}l${-size} ${-size}Z`;
  return [line(diamond(15), "#fff4", 2), shape(diamond(6), "#fff4")];
}

export function face(name) {
  const parts = name ? [drawing(name), index(name)] : back();
  return svg("svg", { viewBox: "0 0 60 80", "aria-hidden": true }, parts);
}
