import pandas as pd
import pytest

from vexlib.errors import InputError
from vexlib.reviews import read_reviews
from vexlib.reviews.columns import NAMES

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
# Eight rows for each role, and for what else an export holds.
ROWS = {kind: cells * 4 for kind, cells in CELLS.items()} | {
    "text": [f"{text} in week {i}" for i, text in enumerate(CELLS["text"] * 4)],
    "title": sorted(CELLS["title"] * 4),
    "id": [f"R{i}" for i in range(8)],
    "who": [f"U{i}" for i in range(8)],
    "place": ["Blue Cafe"] * 8,
    "mean": ["4.3"] * 8,
    "day": ["2025-05-06T10:00:00Z", "2025-07-08T11:00:00Z"] * 4,
    "unix": ["1700000000", "1710000000"] * 4,
    "ago": ["2 months ago", "a year ago"] * 4,
    "flag": ["true", "false"] * 4,
}
# Each export's header, with a column's role or kind of content after its colon.
EXPORTS = {
    "Amazon 2018": "overall:rating,vote,verified:flag,reviewTime:day,reviewerID:who,asin:product,"
    "reviewerName:who,reviewText:text,summary:title,unixReviewTime:date",
    "Amazon 2023": "rating:rating,title:title,text:text,asin:product,parent_asin:place,user_id:who,"
    "timestamp:date,helpful_vote,verified_purchase:flag",
    "Amazon TSV": "marketplace,customer_id:who,review_id:id,product_id,product_parent,product_title:product,"
    "product_category,star_rating:rating,helpful_votes,total_votes,vine,verified_purchase,"
    "review_headline:title,review_body:text,review_date:date",
    "Amazon food": "Id:id,ProductId:product,UserId:who,Score:rating,Time:date,Summary:title,Text:text",
    "Play Console": "Package Name:product,App Version Code,App Version Name,Reviewer Language,Device,"
    "Review Submit Date and Time:date,Review Submit Millis Since Epoch:unix,"
    "Review Last Update Date and Time:day,Review Last Update Millis Since Epoch:unix,Star Rating:rating,"
    "Review Title:title,Review Text:text,Developer Reply Date and Time:day,"
    "Developer Reply Millis Since Epoch:unix,Developer Reply Text:prose,Review Link:who",
    "Play scraper": "reviewId:id,userName:who,userImage,content:text,score:rating,thumbsUpCount,"
    "reviewCreatedVersion,at:date,replyContent:prose,repliedAt:day,appVersion,appId:product",
    "App Store scraper": "date:date,review:text,rating:rating,isEdited,title:title,developerResponse:prose",
    "App Store feed": "author.name.label:who,updated.label:date,im:rating.label:rating,im:version.label:mean,"
    "id.label:id,title.label:title,content.label:text,content.attributes.type",
    "App Store Connect": "type,id:id,attributes.rating:rating,attributes.title:title,attributes.body:text,"
    "attributes.reviewerNickname:who,attributes.createdDate:date,attributes.territory",
    "Trustpilot": "Review Id:id,Review Created (UTC):date,Review Consumer User Id:who,Review Username:who,"
    "Review Title:title,Review Content:text,Review Stars:rating,Source Of Review,Reference Id:who,"
    "Company Response:prose,Review Language,Domain Url,Webshop Name:place,Business Unit Id,Tags,"
    "Company Reply Date (UTC):day,Location Name:place,Location Id",
    "Yelp": "review_id:id,user_id:who,business_id:product,stars:rating,useful,funny,cool,text:text,date:date",
    "Judge.me": "title:title,body:text,rating:rating,review_date:date,source,curated,reviewer_name:who,"
    "reviewer_email:who,product_id,product_handle:product,reply:prose,reply_date:day,picture_urls,location",
    "Yotpo": "id:id,published:flag,review_title:title,review_content:text,review_score:rating,date:date,"
    "product_id,product_title:product,product_description:prose,comment_content:prose,comment_created_at:day",
    "Steam": "recommendationid:who,appid,game:product,author_num_reviews,review:text,timestamp_created:date,"
    "timestamp_updated:unix,voted_up:flag,weighted_vote_score,comment_count",
    "Booking": "Hotel_Address:place,Review_Date:date,Average_Score:mean,Hotel_Name:product,"
    "Negative_Review:text,Total_Number_of_Reviews,Reviewer_Score:rating,days_since_review",
    "Outscraper": "name:place,place_id:product,rating:mean,review_id:id,author_title:who,review_text:text,"
    "owner_answer:prose,owner_answer_timestamp:unix,review_rating:rating,review_timestamp:date,"
    "review_datetime_utc:day,reviews,reviews_id",
    "Apify, Amazon": "productAsin:product,ratingScore:rating,reviewTitle:title,reviewReaction:prose,"
    "reviewedIn:date,reviewDescription:text,isVerified:flag,variant:place",
    "Apify, Google Maps": "title:place,totalScore:mean,placeId:product,reviewId:id,name:who,text:text,"
    "stars:rating,publishAt:ago,publishedAtDate:date,responseFromOwnerText:prose,responseFromOwnerDate:day",
    "Apify, places": "placeId,placeName:product,placeOverallRating:mean,reviewId:id,rating:rating,"
    "publishedAt:ago,publishedAtDate:date,reviewText:text",
    "Apify, TripAdvisor": "id:id,title:title,locationId,publishedDate:date,rating:rating,text:text,"
    "travelDate:day,user.name:who,placeInfo.name:product,placeInfo.rating:mean",
    "Datafiniti": "id:place,dateAdded:day,dateUpdated:day,reviews.id:id,reviews.date:date,"
    "reviews.dateSeen:day,reviews.rating:rating,reviews.text:text,reviews.title:title,asins:product",
    "shop": "Review Text:text,Published:flag,Review Creation Date:date,Business Response Creation Date:day",
    "survey": "Respondent,What went wrong for you?:text,Your star rating:rating,Date of answer:date",
}


@pytest.mark.parametrize("export", EXPORTS)
def test_usual_exports(export, tmp_path):
    kinds = dict(c.rsplit(":", 1) if ":" in c else (c, "") for c in EXPORTS[export].split(","))
    pd.DataFrame({name: ROWS[kind] for name, kind in kinds.items()}).to_csv(tmp_path / "a.csv", index=False)
    taken = read_reviews(tmp_path / "a.csv").summary[1].removeprefix("Columns: ").split(", ")
    assert set(taken) == {f"{kind} = {name!r}" for name, kind in kinds.items() if kind in NAMES}


@pytest.mark.parametrize("names", [("likedText", "dislikedText"), ("Positive_Review", "Negative_Review")])
def test_praise_is_not_taken_over_complaints_for_being_longer(names):
    with pytest.raises(InputError, match="choose one with --text"):
        read_reviews(pd.DataFrame(dict(zip(names, [ROWS["text"], ["Too loud", ""] * 4], strict=True))))
    frame = pd.DataFrame(dict(zip(names, [["Nice bed", ""] * 4, ROWS["text"]], strict=True)))
    assert read_reviews(frame).summary[1] == f"Columns: text = {names[1]!r}"


def test_a_title_is_the_products_only_if_no_product_has_two():
    frame = pd.DataFrame({"text": ROWS["text"], "asin": ["B1", "B2"] * 4, "title": CELLS["title"] * 4})
    assert "title" not in read_reviews(frame).summary[1]
    assert "title" in read_reviews(frame.assign(title=ROWS["title"])).summary[1]
    assert "title" in read_reviews(frame.assign(asin=ROWS["id"])).summary[1]


def test_a_lone_column_of_unreadable_dates_is_still_counted():
    assert (
        "Unreadable dates: 8" in read_reviews(pd.DataFrame(ROWS)[["text"]].assign(date=ROWS["ago"])).summary
    )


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


def test_a_repeated_review_does_not_make_its_title_the_products():
    frame = pd.DataFrame(
        {"asin": ["A"] * 20 + ["B"], "title": ["Leaks"] * 20 + ["Loud"], "text": "It is bad"}
    )
    assert "title = 'title'" in read_reviews(frame).summary[1]


def test_a_question_about_dislikes_is_a_candidate_however_short_its_answers():
    likes = ["It boils fast and looks lovely on the counter", "The handle is cool and it pours very well"]
    frame = pd.DataFrame({"What did you like?": likes, "What didn't you like?": ["It leaks", None]})
    with pytest.raises(InputError, match="could be in"):
        read_reviews(frame)
