# Runs on the built-in world, with no key and no network. `unibrowse schema` describes every setting.
version: 1
name: default
seed: 7

world:
  builtin: atlas                # or your own graph: {triples: facts.csv, images: images.csv}

# Where answers are drawn from. Left out, the whole world.
# domains:
#   large: {where: 'type == "country" and population > 50e6', weight: 2}
#   waters: {where: 'type in ["river", "lake", "sea"]'}

questions:
  count: 200
  depth: [2, 4]                 # layers after the given one
  modes: {text: 0.4, image_to_text: 0.3, text_to_image: 0.3}

split: {train: 0.8, validation: 0.1, test: 0.1}

# The scripted solver needs no model. To use one, define it and give its name as the agent.
# models:
#   main: {base_url: "http://127.0.0.1:8000/v1", model: my-model, api_key_env: MY_KEY}

cold_start: {agent: scripted}                     # the teacher's trajectories, in sft.jsonl
rollouts: {agent: scripted, per_question: 8}      # the student's, which decide what goes in rl.jsonl
select: {keep: exploration >= 0.5}

# export: {formats: [trl, verl, llamafactory, swift]}
