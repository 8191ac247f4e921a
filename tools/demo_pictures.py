"""Draws the demo's pictures, with their captions as XMP.

python -m tools.demo_pictures
"""

import io
import random
from xml.sax.saxutils import quoteattr

from PIL import Image, ImageDraw, ImageFilter, ImageOps

from verifier.commands.demo import SAMPLE_PICTURES

WIDTH, HEIGHT, HORIZON = 960, 540, 400


def scene(sky: tuple[str, str], ground: str) -> tuple[Image.Image, ImageDraw.ImageDraw]:
    picture = ImageOps.colorize(Image.linear_gradient("L").resize((WIDTH, HEIGHT)), *sky)
    pen = ImageDraw.Draw(picture, "RGBA")
    pen.rectangle((0, HORIZON, WIDTH, HEIGHT), ground)
    return picture, pen


def fire(seed: int = 1) -> Image.Image:
    picture, pen = scene(("#141a33", "#c8552b"), "#14141a")
    chance = random.Random(seed)
    for _ in range(70):
        x, y, size = chance.gauss(480, 130), chance.uniform(0, 260), chance.uniform(25, 80)
        pen.circle((x + (260 - y), y), size, (50, 46, 54, 90))
    for x in range(220, 720, 22):
        tip = x + chance.uniform(-25, 25), chance.uniform(120, 250)
        pen.polygon([(x - 30, 300), tip, (x + 30, 300)], (255, chance.randrange(110, 210), 40, 200))
    for left in range(40, 900, 110):
        top = chance.randrange(250, 340)
        pen.rectangle((left, top, left + 105, HORIZON), "#1d1c24")
        for x in range(left + 12, left + 90, 30):
            pen.rectangle((x, top + 20, x + 16, top + 42), chance.choice(["#ffb347", "#34323d"]))
    return picture


def ferry(seed: int = 2) -> Image.Image:
    picture, pen = scene(("#8d9ca8", "#e4e8ea"), "#3f5d70")
    chance = random.Random(seed)
    hills = [(x, HORIZON - chance.uniform(60, 230)) for x in range(0, WIDTH + 1, 80)]
    pen.polygon([(0, HORIZON), *hills, (WIDTH, HORIZON)], (90, 108, 120, 150))
    pen.polygon([(230, 350), (760, 330), (700, 430), (270, 435)], "#1b3556")
    for deck in range(3):
        left, top = 290 + 40 * deck, 305 - 38 * deck
        pen.rectangle((left, top, 950 - left, top + 42), "#f5f5f0")
        for x in range(left + 14, 930 - left, 28):
            pen.rectangle((x, top + 12, x + 16, top + 25), "#38536b")
    pen.rectangle((450, 185, 500, 230), "#c0392b")
    for _ in range(90):
        x, y = chance.uniform(0, WIDTH), chance.uniform(HORIZON + 35, HEIGHT)
        pen.line((x, y, x + chance.uniform(20, 70), y), (220, 232, 238, 120), 3)
    return picture


def picket(seed: int = 3) -> Image.Image:
    picture, pen = scene(("#7fb0d8", "#eef3f6"), "#6b6d70")
    chance = random.Random(seed)
    for left in (30, 350, 670):
        pen.rounded_rectangle((left, 170, left + 270, HORIZON), 18, "#e9b824")
        for x, y in ((left + 15 + 63 * n, y) for n in range(4) for y in (195, 285)):
            pen.rectangle((x, y, x + 52, y + 55), "#27384a")
    for x in range(50, WIDTH, 62):
        y, coat = chance.uniform(390, 430), chance.choice(["#23324a", "#7a2c2c", "#2f5240"])
        pen.line((x + 24, y + 40, x + 24, y - 60), "#4a3626", 4)
        pen.rectangle((x - 2, y - 100, x + 50, y - 60), chance.choice(["#fff", "#d33a2c"]))
        pen.circle((x, y), 15, chance.choice(["#e6b999", "#8a5a3c"]))
        pen.rounded_rectangle((x - 22, y + 16, x + 22, HEIGHT + 20), 16, coat)
    return picture


def as_jpeg(picture: Image.Image, **properties: str) -> bytes:
    """The properties are Photoshop's, and `description`."""
    names = {name: "dc" if name == "description" else "photoshop" for name in properties}
    said = " ".join(f"{names[name]}:{name}={quoteattr(text)}" for name, text in properties.items())
    xmp = (
        '<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" '
        'xmlns:dc="http://purl.org/dc/elements/1.1/" '
        f'xmlns:photoshop="http://ns.adobe.com/photoshop/1.0/"><rdf:Description {said}/></rdf:RDF>'
    )
    packed = io.BytesIO()
    picture.save(packed, "JPEG", quality=80, xmp=xmp.encode())
    return packed.getvalue()


def main() -> None:
    captions = {
        fire: (
            "2026-03-09T07:00Z",
            "Flames engulf the Harrowell Furniture warehouse in Hunslet, Leeds, where two workers "
            "died in an overnight fire on Monday.",
        ),
        ferry: (
            "2026-03-11T10:00Z",
            "The ferry Solvei Star lies aground on a reef near Bergen, Norway, on Wednesday after "
            "its passengers were rescued.",
        ),
        picket: (
            "2026-03-13T09:00Z",
            "Corvane Transit bus drivers on strike over pay picket a depot in Dublin on Friday.",
        ),
    }
    SAMPLE_PICTURES.mkdir(exist_ok=True)
    for draw, (taken, caption) in captions.items():
        picture = draw().filter(ImageFilter.SMOOTH).reduce(2)
        content = as_jpeg(picture, description=caption, DateCreated=taken, Credit="Illustration")
        (SAMPLE_PICTURES / f"{draw.__name__}.jpg").write_bytes(content)


if __name__ == "__main__":
    main()
