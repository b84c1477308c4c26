import pytest

from unibrowse.runtime.pictures import kinds


@pytest.mark.parametrize(
    ("kind", "traits"),
    [
        ("national flag", "is_flag has_one_look belongs_to_entity never_shows_face"),
        ("coat_of_arms", "is_mark has_one_look belongs_to_entity never_shows_face"),
        ("album cover", "has_one_look belongs_to_entity"),
        ("oil painting", "is_work has_one_look"),
        ("photo with a flag", "is_one_of_many"),
        ("portrait", "always_shows_face"),
    ],
)
def test_what_a_kind_says_of_its_picture(kind, traits):
    asked = "is_flag is_mark is_work has_one_look belongs_to_entity is_one_of_many never_shows_face always_shows_face"
    assert [trait for trait in asked.split() if getattr(kinds, trait)(kind)] == traits.split()
