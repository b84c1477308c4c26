"""The local policy, against plain transformers."""

import asyncio
from contextlib import closing
from random import Random

import pytest
from taught import NEEDS_TORCH, TOOLS, conversation, text_model

from unibrowse.runtime.agent.policy import ContextFull, Task
from unibrowse.runtime.storage.store import Store
from unibrowse.trainers.policy import CheckpointPolicy, LocalPlayer, Manner

pytestmark = NEEDS_TORCH

PLACES = (2, 4, 7)


def sampler_of(folder, pictures, kind=None):
    import torch

    from unibrowse.trainers.chat import Chat
    from unibrowse.trainers.loading import load_model
    from unibrowse.trainers.sampling import sampler_for

    sampler = (kind or sampler_for)(load_model(folder, torch.float32), Chat(folder, pictures))

    async def ready():
        return sampler

    return sampler, ready


def varied(number):
    messages = conversation(found=("found.png", "other.png")[number % 2])
    if number > 1:
        messages[1]["content"] = "Who? " * (number // 2)
    return messages


async def turns(player, messages, places=PLACES):
    return [await player.act(messages[:place]) for place in places]


async def together(players):
    return await asyncio.gather(*(turns(player, varied(player.sample)) for player in players))


@pytest.mark.parametrize("kind", ["vision", "vision, padded", "llama", "qwen3", "qwen3_5_text"])
def test_each_token_is_drawn_from_what_plain_transformers_gives(kind, tiny, pictures, tmp_path, monkeypatch):
    import torch

    from unibrowse.trainers.loading import load_model
    from unibrowse.trainers.padded import PaddedSampler

    folder = tiny if "vision" in kind else text_model(tmp_path, kind)
    sampler, ready = sampler_of(folder, pictures, PaddedSampler if "padded" in kind else None)
    assert isinstance(sampler, PaddedSampler) == (kind in ("vision, padded", "qwen3_5_text"))
    seen, batches, choose = {}, [], sampler._choose

    def spy(draws, logits):
        batches.append(len(draws))
        for draw, row in zip(draws, logits, strict=True):
            seen.setdefault(draw.transcript, []).append(row.clone())
        choose(draws, logits)

    monkeypatch.setattr(sampler, "_choose", spy)
    players = [LocalPlayer(ready, Manner(0, 1, 5, 2000), Task("q", ""), sample, TOOLS) for sample in range(6)]
    asyncio.run(together(players))
    plain = load_model(folder, torch.float32)
    for transcript in (player.transcript for player in players):
        logits = plain(**sampler.chat.labelled(transcript)).logits[0, :-1][transcript.spoken[1:]]
        torch.testing.assert_close(torch.stack(seen[transcript]), logits, atol=2e-4, rtol=1e-4)
    assert max(batches) >= 4


def test_a_turn_depends_on_its_question_and_sample_and_not_on_its_company(tiny, pictures):
    _, ready = sampler_of(tiny, pictures)

    def played(samples, question="q"):
        players = [LocalPlayer(ready, Manner(0, 1, 6, 2000), Task(question, ""), sample, TOOLS) for sample in samples]
        asyncio.run(together(players))
        return [player.turns for player in players]

    crowd = played(range(6))
    assert played([3]) == [crowd[3]] != played([3], "another")
    assert len({str(each) for each in crowd}) == 6


def test_no_token_is_read_twice_and_an_opening_is_shared(tiny, pictures):
    sampler, ready = sampler_of(tiny, pictures)
    read = []
    sampler.model.get_input_embeddings().register_forward_pre_hook(lambda _, ids: read.append(ids[0].numel()))
    players = [LocalPlayer(ready, Manner(0, 1, 6, 2000), Task("q", ""), sample, TOOLS) for sample in (2, 3, 2, 3)]
    asyncio.run(together(players))
    shared = players[0].transcript.opening - 1
    assert sum(read) == shared + sum(len(player.transcript.ids) - 1 - shared for player in players)


def test_tokens_come_as_often_as_they_are_likely_and_never_stand_for_pixels(tiny, pictures):
    import torch

    from unibrowse.trainers.sampling import Draw

    sampler, _ = sampler_of(tiny, pictures)
    logits = torch.full((2000, len(sampler.chat.tokenizer)), -50.0)
    logits[:, [10, 11, sampler.chat.config.picture_tokens[0]]] = torch.tensor([1.0, 2.0, 9.0]).log()
    draws = [Draw(None, 1, 0.5, Random(seed)) for seed in range(2000)]
    sampler._choose(draws, logits)
    assert {draw.ids[0] for draw in draws} == {10, 11}
    assert sum(draw.ids == [11] for draw in draws) / 2000 == pytest.approx(0.8, abs=0.03)


def test_stored_turns_need_no_model_and_an_episode_goes_on_from_them(tiny, pictures, tmp_path):
    _, ready = sampler_of(tiny, pictures)

    def play(store, sampler, places, context=2000):
        policy = CheckpointPolicy("sft", "weights", sampler, Manner(0, 1, 6, context), store)
        return asyncio.run(turns(policy.start(Task("q", ""), 0, TOOLS), conversation(), places))

    with closing(Store(tmp_path / "one")) as whole, closing(Store(tmp_path / "other")) as killed:
        expected = play(whole, ready, PLACES)
        assert play(whole, None, PLACES) == expected
        play(killed, ready, PLACES[:2])
        assert play(killed, ready, PLACES) == expected
        for sampler in (ready, None):
            with pytest.raises(ContextFull):
                play(whole, sampler, PLACES, context=expected[0].tokens + 3)
