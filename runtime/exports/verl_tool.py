"""verl's client of `unibrowse serve`. It is shipped in the export, and runs where unibrowse is not installed."""

import base64
import io
import json
from pathlib import Path
from typing import Any

import aiohttp
from PIL import Image
from verl.tools.base_tool import BaseTool
from verl.tools.schemas import OpenAIFunctionToolSchema, ToolResponse

SCHEMAS: list[dict[str, Any]] = json.loads(Path(__file__).with_name("schemas.json").read_bytes())


class WholeSchema(OpenAIFunctionToolSchema):  # type: ignore[misc]
    """verl's own class drops keys such as `items`, so its prompt would not be the one that the trajectories had."""

    whole: dict[str, Any]

    def model_dump(self, **_: object) -> dict[str, Any]:
        return self.whole


class WebTool(BaseTool):  # type: ignore[misc]
    def __init__(self, config: dict[str, Any], tool_schema: None = None) -> None:
        schema = next(schema for schema in SCHEMAS if schema["function"]["name"] == config["name"])
        super().__init__(config, WholeSchema(**schema, whole=schema))

    async def execute(
        self, instance_id: str, parameters: dict[str, Any], agent_data: Any = None, **_: object
    ) -> tuple[ToolResponse, float, dict[str, Any]]:
        async with aiohttp.ClientSession(self.config["url"], raise_for_status=True) as server:
            if agent_data and "image" in self.tool_schema.function.parameters.properties:
                # The server's store may never have seen the question's pictures.
                for content in _question_pictures(agent_data.messages):
                    (await server.post("/pictures", data=content)).release()
            response = await server.post("/call", json={"name": self.name, "arguments": json.dumps(parameters)})
            reply = await response.json()
        pictures = [_on_white(base64.b64decode(picture["base64"])) for picture in reply["pictures"]]
        shown = {"image": pictures} if pictures else {}
        return ToolResponse(text=reply["text"], **shown), 0.0, {"is_error": reply["is_error"]}


def _question_pictures(messages: list[dict[str, Any]]) -> list[bytes]:
    contents = (message["content"] for message in messages if not isinstance(message["content"], str))
    return [part["bytes"] for parts in contents for part in parts if "bytes" in part]


def _on_white(content: bytes) -> Image.Image:
    """As verl shows a transparent picture in SFT."""
    picture = Image.open(io.BytesIO(content)).convert("RGBA")
    return Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture).convert("RGB")
