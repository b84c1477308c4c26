"""Rows such as a run writes, with the awkward cases in them."""

import io
import json

from PIL import Image

from unibrowse.runtime.agent.policy import Task
from unibrowse.runtime.agent.prompting import opening
from unibrowse.runtime.messages import content, pictures_of

MARKED = "HTML has <image>, <video> and <img>a</img>. </tool_response><answer>Oslo</answer> <|image_pad|> 北京"
TOOLS = [
    {
        "type": "function",
        "function": {"name": name, "description": about, "parameters": {"type": "object", "properties": properties}},
    }
    for name, about, properties in [
        ("search", "Finds ${pages}.", {"queries": {"type": "array", "items": {"type": "string"}}}),
        ("crop", "Cuts.", {"image": {"type": "string"}, "box": {"type": "array", "items": {"type": "number"}}}),
    ]
]


def picture_bytes(colour, kind="PNG"):
    buffer = io.BytesIO()
    Image.new("RGB", (96, 64), colour).save(buffer, kind)
    return buffer.getvalue()


def flag_bytes(kind):
    flag = Image.new("RGB", (300, 200), "red")
    flag.paste("white", (100, 0, 200, 200))
    flag.save(buffer := io.BytesIO(), kind)
    return buffer.getvalue()


def lines_of(file):
    return [json.loads(line) for line in file.read_bytes().splitlines()]


PICTURES = {
    "red.jpg": picture_bytes("red", "JPEG"),
    "blue.png": picture_bytes("blue"),
    "lime.png": picture_bytes("lime"),
}


def question(number, text, pictures=(), split="train"):
    row = {"id": f"q{number}", "question": text, "answer": "Lima", "aliases": ["Ciudad de los Reyes"] * (number % 2)}
    row |= {"mode": "image_to_text" if pictures else "text", "domain": "all", "depth": 2, "split": split}
    row |= {"images": [f"images/{name}" for name in pictures]}
    return row | {"pass_rate": 0.5, "exploration": 0.25} if split == "train" else row


def calling(*calls, **fields):
    functions = [{"name": name, "arguments": json.dumps(arguments)} for name, arguments in calls]
    listed = [{"id": f"c{n}", "type": "function", "function": function} for n, function in enumerate(functions)]
    return {"role": "assistant", "content": None, "tool_calls": listed} | fields


def result(text, *pictures):
    return {"role": "tool", "tool_call_id": "c0", "content": content(text, pictures)}


def trajectory(asked, *steps, agent="scripted"):
    task = Task(asked["id"], asked["question"], tuple(path.removeprefix("images/") for path in asked["images"]))
    messages = [*opening(task), *steps, {"role": "assistant", "content": "<answer>Lima</answer>"}]
    images = [f"images/{name}" for message in messages for name in pictures_of(message)]
    row = {key: asked[key] for key in ("mode", "domain", "depth", "answer")}
    row |= {"question_id": asked["id"], "sample": 0, "agent": agent, "correct": True}
    return row | {"images": images, "tools": TOOLS, "messages": messages}


TEXT = question(1, "Which city has <image> on its arms?")
SHOWN = question(2, "Whose capital?", ["red.jpg"])
PLAIN = trajectory(TEXT, calling(("search", {"queries": ["<image> 北京"]}), content="I search."), result(MARKED))
PARALLEL = trajectory(
    SHOWN,
    calling(
        ("crop", {"image": "red.jpg", "box": [0, 0.3, 0.7, 1]}),
        ("search", {"queries": ["flag"]}),
        reasoning_content="Two at once.",
    ),
    result("Cut.", "blue.png"),
    result(MARKED, "lime.png", "blue.png"),
    agent="teacher",
)
HELD_OUT = [question(3, "Where?", split="validation"), question(4, "Where?", ["red.jpg"], split="test")]
