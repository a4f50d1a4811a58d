// overcooked-ai's sprite atlases.

async function load(name) {
  const image = new Image();
  image.src = `/static/sprites/${name}.png`;
  const [atlas] = await Promise.all([fetch(`/static/sprites/${name}.json`).then((r) => r.json()), image.decode()]);
  return Object.entries(atlas.frames).map(([file, { frame }]) => [file.replace(".png", ""), { image, ...frame }]);
}

const sprites = new Map((await Promise.all(["terrain", "objects", "chefs"].map(load))).flat());

export function drawSprite(context, name, left, top, size) {
  const { image, x, y, w, h } = sprites.get(name);
  context.drawImage(image, x, y, w, h, Math.round(left), Math.round(top), size, size);
}
