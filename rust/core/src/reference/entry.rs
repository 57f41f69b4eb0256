//! The order of an entry's parts.

use super::fields::{Field, LONGEST_PLAIN_NAME, QUOTATION_MARKS, STOPS, fields};
use super::signs::{has_locator, has_publisher, is_dated, is_published};
use super::tokens::{Kind, Token};

/// In words: one title, and that with its subtitle and the title of the book that it is in.
const LONGEST_TITLE: usize = 32;
const LONGEST_TITLES: usize = 48;
const MOST_TITLES: usize = 3;

/// How many of the tokens are an entry.
pub fn length(tokens: &[Token]) -> usize {
    let fields = fields(tokens);
    let Some(first) = fields.first() else { return 0 };
    if !first.is_name() && is_title_in_container(tokens, &fields) {
        return tokens.len();
    }
    if !first.is_name() || first.content.iter().filter(|token| token.is_number()).count() > 1 {
        return 0;
    }
    let length = match fields.iter().position(|field| !field.is_detail()) {
        Some(title) if are_names(&fields[..title], &fields[title]) => {
            end_of_details(tokens, &fields, title)
        }
        Some(_) => 0,
        // Its title is in capitals, or it is a law, a case or an address.
        None if fields.iter().any(Field::is_caseless) && !is_published(tokens) => 0,
        None => tokens.len(),
    };
    if is_dated(&tokens[..length]) { length } else { 0 }
}

/// A law or an editorial has no author, but "//" can part it from the journal that it is in.
fn is_title_in_container(tokens: &[Token], fields: &[Field]) -> bool {
    let Some(last) = fields.iter().position(Field::is_closed_by_slashes) else { return false };
    let (title, container) = fields.split_at(last + 1);
    let free = container.iter().filter(|field| !field.is_detail()).map(|field| field.words);
    title.iter().map(|field| field.words).sum::<usize>() <= LONGEST_TITLE
        && free.sum::<usize>() <= LONGEST_PLAIN_NAME
        && is_dated(&tokens[fields[last].end..])
}

/// As in "Marsh (2011), Tides of", where prose would go on in lower case.
fn has_year_before_title(fields: &[Field], first_title: usize) -> bool {
    fields[..=first_title].windows(2).any(|two| {
        let is_year = two[0].is_number() && two[0].is_closed_by(")") && two[0].is_closed_by(",");
        is_year && two[1].content[0].kind == Kind::Capitalised
    })
}

/// A place, a publisher and a year, with only commas between them.
fn ends_with_imprint(fields: &[Field]) -> bool {
    let is_part = |own: &Field| own.is_name() && !own.is_caseless() && own.is_closed_by(",");
    matches!(fields, [.., place, publisher, year]
        if year.is_number() && [place, publisher].iter().all(|own| is_part(own) && !own.is_number()))
}

fn count_initials(fields: &[Field]) -> usize {
    fields.iter().filter(|field| field.has_initials()).count()
}

/// And not just the capitals with which a sentence starts, as in "Marsh (2011) wrote".
fn are_names(lead: &[Field], title: &Field) -> bool {
    let [before @ .., last] = lead else { return false };
    if !(title.is_caseless() || title.content[0].kind == Kind::Lower) {
        return lead.len() > 1 || last.words > 1 || last.ends_part();
    }
    let is_closed = last.ends_part() || (title.is_caseless() && last.is_closed_by(":："));
    // The title may have started with a name, which a colon or a comma has cut off.
    let has_started = before.iter().any(Field::ends_part);
    let are_authors = count_initials(lead) > usize::from(!before.iter().any(Field::is_number));
    is_closed || ((has_started || are_authors) && !last.is_closed_by(")"))
}

/// The last place at which publication details close, with no more than titles before them.
fn end_of_details(tokens: &[Token], fields: &[Field], first_title: usize) -> usize {
    let lead = &fields[..first_title];
    // With a title in capitals, the entry may be whole already.
    let whole = lead.iter().rfind(|field| field.ends_sentence()).map(|field| field.end);
    let mut end = whole.filter(|&end| is_published(&tokens[..end])).unwrap_or(0);
    // After such a lead, a comma is enough to close the title.
    let is_formal = count_initials(lead) > 0 || lead.iter().any(Field::is_number);
    let has_commas = has_year_before_title(fields, first_title);
    let (mut titles, mut details_start) = (vec![0], None);
    for (place, field) in fields.iter().enumerate().skip(first_title) {
        if !field.is_detail() {
            let (count, last) = (titles.len(), titles.len() - 1);
            titles[last] += field.words;
            let is_long =
                titles[last] > LONGEST_TITLE || titles.iter().sum::<usize>() > LONGEST_TITLES;
            if is_long || count > MOST_TITLES {
                break;
            }
            if field.ends_sentence() && tokens.get(field.end).is_some_and(|t| t.is_after_space) {
                titles.push(0);
            }
            details_start = None;
            continue;
        }
        let before = &fields[place - 1];
        if before.ends_part() || is_formal || before.is_closed_by("(") {
            details_start.get_or_insert(before.end - before.marks.len());
        }
        let is_closed = field.ends_sentence() || place + 1 == fields.len();
        let is_title = fields[first_title].content[0].kind == Kind::Capitalised;
        let has_imprint = (has_commas && field.is_name()) || ends_with_imprint(&fields[..=place]);
        if is_closed && end == 0 && is_title && has_imprint {
            end = field.end;
        }
        let Some(details) = details_start.filter(|_| is_closed).map(|at| &tokens[at..field.end])
        else {
            continue;
        };
        let is_annotation = end > 0 && titles.iter().sum::<usize>() > LONGEST_TITLE / 2;
        if has_locator(details) && !is_in_brackets(details) {
            (end, titles) = (field.end, vec![0]);
        } else if are_plain_details(details, field) && !is_annotation {
            end = field.end;
        }
    }
    end
}

/// As a citation closes a sentence.
fn is_in_brackets(details: &[Token]) -> bool {
    let start = details.iter().take_while(|own| own.is(STOPS) || own.is(QUOTATION_MARKS)).count();
    let end = details.iter().rposition(|token| !token.is(STOPS)).map_or(0, |last| last + 1);
    matches!(details.get(start..end), Some([open, inside @ .., close])
        if open.is("([") && close.is(")]") && !inside.iter().any(|token| token.is("()")))
}

/// Without a volume, pages or an address. They start with the marks that close the title.
fn are_plain_details(details: &[Token], last: &Field) -> bool {
    if has_publisher(details) || is_in_brackets(details) {
        return has_publisher(details);
    }
    let has_number = details.iter().any(|token| token.has_digit);
    let closing = details.iter().find(|token| !token.is("]),"));
    match closing.is_some_and(|mark| mark.is(STOPS) || mark.is(QUOTATION_MARKS) || mark.is("/")) {
        true => has_number || !last.is_caseless(),
        false => has_number && last.is_name(),
    }
}
