import pandas as pd
import pytest

from vexlib.errors import InputError
from vexlib.reviews import read_reviews

CELLS = {
    "text": ["The lid leaks all over the counter", "It is loud and slow to boil"],
    "title": ["Leaks", "Loud"],
    "rating": ["1", "4"],
    "date": ["2024-01-02", "2024-03-04"],
    "product": ["Kettle", "Kettle"],
    "id": ["R1", "R2"],
    "prose": ["We are sorry to hear that, please write to our team", "Thank you for telling us about it"],
    "": ["2", "3"],
}
# Each export's header, with the role of a column after its colon.
EXPORTS = {
    "Amazon 2014": "reviewerID,asin:product,reviewText:text,overall:rating,summary:title,"
    "unixReviewTime:date,reviewTime",
    "Amazon 2023": "rating:rating,title:title,text:text,asin:product,parent_asin,user_id,timestamp:date",
    "Amazon TSV": "customer_id,review_id:id,product_id,product_title:product,star_rating:rating,"
    "helpful_votes,review_headline:title,review_body:text,review_date:date",
    "Amazon food": "Id:id,ProductId:product,UserId,Score:rating,Time:date,Summary:title,Text:text",
    "Play Console": "Package Name:product,App Version Name,Review Submit Date and Time:date,"
    "Review Last Update Date and Time,Star Rating:rating,Review Title:title,Review Text:text,"
    "Developer Reply Date and Time,Developer Reply Text:prose",
    "Play scraper": "reviewId:id,userName,content:text,score:rating,thumbsUpCount,reviewCreatedVersion,"
    "at:date,replyContent:prose,repliedAt,appId:product",
    "App Store scraper": "date:date,review:text,rating:rating,isEdited,title:title,developerResponse:prose",
    "App Store feed": "author.name.label,updated.label:date,im:rating.label:rating,id.label:id,"
    "title.label:title,content.label:text",
    "App Store Connect": "id:id,attributes.rating:rating,attributes.title:title,attributes.body:text,"
    "attributes.createdDate:date",
    "Trustpilot": "Review Id:id,Review Created (UTC):date,Review Consumer User Id,Review Title:title,"
    "Review Content:text,Review Stars:rating,Company Response:prose,Company Reply Date (UTC)",
    "Yelp": "review_id:id,user_id,business_id:product,stars:rating,useful,text:text,date:date",
    "Judge.me": "title:title,body:text,rating:rating,review_date:date,product_handle:product,reply:prose",
    "Yotpo": "Product ID,Product Title:product,Product Description:prose,Review Title:title,"
    "Review Content:text,Review Score:rating,Date:date",
    "Datafiniti": "id,reviews.id:id,reviews.date:date,reviews.rating:rating,reviews.text:text,"
    "reviews.title:title,asins:product",
    "survey": "Respondent,What went wrong for you?:text,Your star rating:rating,Date of answer:date",
}


@pytest.mark.parametrize("export", EXPORTS)
def test_usual_exports(export, tmp_path):
    roles = dict(c.rsplit(":", 1) if ":" in c else (c, "") for c in EXPORTS[export].split(","))
    pd.DataFrame({name: CELLS[role] for name, role in roles.items()}).to_csv(tmp_path / "a.csv", index=False)
    taken = read_reviews(tmp_path / "a.csv").summary[1].removeprefix("Columns: ").split(", ")
    assert set(taken) == {f"{role} = {name!r}" for name, role in roles.items() if role not in ("", "prose")}


def test_no_header(write, bodies):
    reviews = read_reviews(write("101,2024-01-02,4,The lid leaks badly\n102,2024-01-05,1,Far too loud\n"))
    assert bodies(reviews) == ["The lid leaks badly", "Far too loud"]
    assert reviews.table["rating"].tolist() == [4, 1]
    assert reviews.table["date"].dt.day.tolist() == [2, 5]


def test_doubt_lists_the_candidates_and_an_option_settles_it(bodies):
    frame = pd.DataFrame({"pros": CELLS["prose"], "Cons": [text + " every day" for text in CELLS["text"]]})
    with pytest.raises(InputError, match="'pros', 'Cons'; choose one with --text"):
        read_reviews(frame)
    assert bodies(read_reviews(frame, text="cons")) == frame["Cons"].tolist()
    with pytest.raises(InputError, match="--text 'con' is not a column; the columns are 'pros', 'Cons'"):
        read_reviews(frame, text="con")


def test_doubt_stops_only_a_caller_that_needs_the_column():
    frame = pd.DataFrame({"text": CELLS["text"], "stars": [1, 2], "rating": [5, 4]})
    with pytest.raises(InputError, match="--rating"):
        read_reviews(frame)
    assert read_reviews(frame, needs=()).table["rating"].isna().all()


def test_no_text():
    with pytest.raises(InputError, match="no column looks like review text"):
        read_reviews(pd.DataFrame({"price": [1.5, 2], "email": ["a@example.com", "b@example.com"]}))


def test_an_id_or_title_shared_by_many_reviews_is_not_the_reviews():
    reviews = read_reviews(
        pd.DataFrame({"id": "K1", "title": "Kettle", "text": [f"No {i}" for i in range(30)]})
    )
    assert reviews.summary[1] == "Columns: text = 'text'"
    assert reviews.table["counted"].all()


def test_a_sparse_product_column_loses_to_a_full_one():
    frame = pd.DataFrame({"text": CELLS["text"], "product": ["Size: AA", None], "asin": ["B1", "B2"]})
    assert read_reviews(frame).table["product"].tolist() == ["B1", "B2"]


def test_a_strange_header_is_read_by_content_and_a_familiar_one_is_not():
    frame = pd.DataFrame({"Sterne": CELLS["rating"], "Datum": CELLS["date"], "Kommentar": CELLS["text"]})
    assert read_reviews(frame).summary[1] == "Columns: text = 'Kommentar', rating = 'Sterne', date = 'Datum'"
    assert read_reviews(frame.set_axis(["quantity", "bought", "text"], axis=1)).scale is None


def test_an_empty_name_leaves_a_column_out():
    assert read_reviews(pd.DataFrame({"text": CELLS["text"], "score": [1, 2]}), rating="").scale is None
