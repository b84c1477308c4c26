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
  count: 300
  depth: [2, 4]                 # layers after the given one
  modes: {text: 0.4, image_to_text: 0.3, text_to_image: 0.3}

split: {train: 0.8, validation: 0.1, test: 0.1}
