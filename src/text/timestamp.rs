//! Recognizes and orders timestamps. A timestamp is one value, even if it consists of several words.
//!
//! The scanner is not a regex, because it runs on every line of a log and must not delay the start of a command.

use super::lexicon::{MONTH_ABBREVIATIONS, is_month_or_weekday};

/// The offset of the colon before the seconds in an ISO 8601 timestamp.
const ISO_SECONDS_OFFSET: usize = 16;
/// A MAC address has more colons than a timestamp with a fraction or a zone.
const MAX_COLONS: usize = 4;
/// The maximum number of words in a timestamp before its time of day, as in `Sun, 9 Mar 2024 10:00`.
const MAX_DATE_WORDS: usize = 4;

/// Whether all of `text` is a date with a time, or a time with seconds.
pub(crate) fn is_timestamp(text: &str) -> bool {
    let has_date_and_time = |date: &str| date.contains([' ', 'T', '-', '/']);
    // A number before a whole timestamp, as in `20 Mar 9 10:00`, is more likely a size than a day.
    let follows_number = || {
        let (number, rest) = text.split_once(' ').unwrap_or_default();
        let is_day = |day: &str| day.len() <= 2;
        number.parse::<u64>().is_ok()
            && rest.starts_with(char::is_alphabetic)
            && rest.split_whitespace().nth(1).is_some_and(is_day)
    };
    measure_timestamp(text) == Some(text.len())
        && !follows_number()
        && match text.matches(':').count() {
            0 => text.contains([' ', 'T']) && text.bytes().filter(u8::is_ascii_digit).count() >= "yymmddhhmmss".len(),
            1 => text.split(':').next().is_some_and(has_date_and_time),
            colon_count => colon_count <= MAX_COLONS,
        }
}

/// Returns the byte length of the timestamp at the start of `text`. Unlike `is_timestamp`, it also accepts what only
/// a log header makes unambiguous: a date alone, Unix time, and seconds since boot.
pub(crate) fn measure_timestamp(text: &str) -> Option<usize> {
    match text.as_bytes() {
        [b'+', b'0'..=b'9', ..] => return Some(1 + measure_timestamp(&text[1..])?),
        _ if starts_with_iso_timestamp(text) => {
            let end = ISO_SECONDS_OFFSET + get_timestamp_word(&text[ISO_SECONDS_OFFSET..]).len();
            return Some(end + measure_time_suffix(&text[end..], false));
        }
        [b'0'..=b'9', ..] | [b'A'..=b'Z', b'a'..=b'z', ..] => {}
        _ => return None,
    }
    let (mut offset, mut has_month, mut date_end) = (0, false, None);
    for _ in 0..=MAX_DATE_WORDS {
        let word = get_timestamp_word(&text[offset..]);
        let (end, is_numeric) = (offset + word.len(), word.starts_with(|c: char| c.is_ascii_digit()));
        let digit_count = word.bytes().take_while(u8::is_ascii_digit).count();
        let is_compact_time = offset > 0 && digit_count == 6;
        if is_numeric && (has_time_of_day_only(word) || is_compact_time) {
            return Some(end + measure_time_suffix(&text[end..], has_month));
        } else if offset == 0 && is_elapsed_time(word, digit_count) {
            return Some(end);
        } else if is_numeric && is_numeric_date(word) {
            date_end = Some(end);
        } else if !is_numeric && is_month_or_weekday(word) {
            has_month = true;
        } else if !(is_numeric && is_date_part(word, has_month, &text[end..])) {
            break;
        }
        let rest = text[end..].strip_prefix(',').unwrap_or(&text[end..]).trim_start_matches([' ', '\u{a0}']);
        offset = text.len() - rest.len();
    }
    date_end
}

/// Whether `text` starts as `2024-03-09 10:00:01` does. Most logs use this format, so it is tested first.
fn starts_with_iso_timestamp(text: &str) -> bool {
    const DIGIT_OFFSETS: [usize; 14] = [0, 1, 2, 3, 5, 6, 8, 9, 11, 12, 14, 15, 17, 18];
    text.as_bytes().first_chunk::<19>().is_some_and(|bytes| {
        matches!(
            [bytes[4], bytes[7], bytes[10], bytes[13], bytes[ISO_SECONDS_OFFSET]],
            [b'-', b'-', b' ' | b'T', b':', b':']
        ) && DIGIT_OFFSETS.iter().all(|&offset| bytes[offset].is_ascii_digit())
    })
}

/// Returns the leading letters, digits and timestamp punctuation of `text`, without trailing punctuation.
fn get_timestamp_word(text: &str) -> &str {
    let bytes = text.as_bytes();
    let is_fraction =
        |index: usize| index >= 3 && bytes[index - 3] == b':' && bytes.get(index + 3).is_some_and(u8::is_ascii_digit);
    let is_member = |(index, byte): (usize, &u8)| match byte {
        _ if byte.is_ascii_alphanumeric() => true,
        b':' | b'.' | b'/' | b'-' | b'+' | b'_' => bytes.get(index + 1).is_some_and(u8::is_ascii_alphanumeric),
        b',' => is_fraction(index) && bytes[index + 1].is_ascii_digit(),
        _ => false,
    };
    &text[..bytes.iter().enumerate().position(|entry| !is_member(entry)).unwrap_or(bytes.len())]
}

/// Whether `word` has a time of day, and no more letters than a month, `T` and `Z`.
fn has_time_of_day_only(word: &str) -> bool {
    let bytes = word.as_bytes();
    let is_compact = bytes.len() >= 15 && bytes[8] == b'T' && bytes[..8].iter().all(u8::is_ascii_digit);
    let is_time_at = |colon: usize| {
        let hour_digits = bytes[..colon].iter().rev().take_while(|byte| byte.is_ascii_digit()).count();
        let is_address = colon >= "0.0.0.0".len() && bytes[..colon].iter().filter(|&&byte| byte == b'.').count() == 3;
        hour_digits <= 4 && !is_address && has_time_of_day(&word[colon.saturating_sub(1)..])
    };
    (is_compact || bytes.iter().position(|&byte| byte == b':').is_some_and(is_time_at))
        && bytes.iter().filter(|byte| byte.is_ascii_alphabetic()).count() <= 4
}

/// Whether `word`, which starts with `digit_count` digits, is Unix time or has the microseconds of an uptime.
fn is_elapsed_time(word: &str, digit_count: usize) -> bool {
    let fraction =
        word[digit_count..].strip_prefix('.').filter(|digits| digits.bytes().all(|byte| byte.is_ascii_digit()));
    let is_unix_time = word.starts_with('1') && matches!(digit_count, 10 | 13);
    match fraction {
        Some(digits) => is_unix_time || digits.len() == 6,
        None => is_unix_time && word.len() == digit_count,
    }
}

/// Whether `word` starts with a day, a month and a year in any order: `2024-03-09`, `9/Mar/24`.
fn is_numeric_date(word: &str) -> bool {
    let Some(separator) = word.bytes().find(|byte| matches!(byte, b'-' | b'/' | b'.')) else { return false };
    let is_part = |part: &[u8]| match part.len() {
        1 | 2 | 4 if part.iter().all(u8::is_ascii_digit) => true,
        _ => str::from_utf8(part).is_ok_and(is_month_or_weekday),
    };
    let mut parts = word.as_bytes().split(|&byte| byte == separator);
    word.len() >= 8
        && (0..3).all(|_| parts.next().is_some_and(is_part))
        && (separator != b'.' || parts.next().is_none())
}

/// Whether the numeric `word` before `rest` can be part of a date: `03-09`, `240309`, or a number next to a month.
fn is_date_part(word: &str, has_month: bool, rest: &str) -> bool {
    match word.bytes().filter(|byte| !byte.is_ascii_digit()).count() {
        0 if word.len() <= 2 => has_month || is_month_or_weekday(get_timestamp_word(rest.trim_ascii_start())),
        0 => matches!(word.len(), 6 | 8) || (word.len() == 4 && (has_month || word <= "1231")),
        1 => word.len() == 5 && word.as_bytes()[2].is_ascii_punctuation(),
        _ => false,
    }
}

/// Returns the length of the meridiem, zone and year that follow a time of day at the start of `text`.
fn measure_time_suffix(text: &str, has_month: bool) -> usize {
    let is_suffix = |word: &str| match word.as_bytes() {
        [b'+' | b'-', b'0' | b'1', _, _, _] | [b'+' | b'-', b'0' | b'1', _, b':', _, _] => true,
        [b'1', b'9', b'7'..=b'9', b'0'..=b'9'] | [b'2', b'0', b'0'..=b'9', b'0'..=b'9'] => has_month,
        [b'A'..=b'Z', b'S' | b'D' | b'E', b'T'] => !matches!(word, "GET" | "SET" | "NET"),
        _ => matches!(word, "AM" | "PM" | "UTC" | "GMT" | "CEST"),
    };
    let mut length = 0;
    while let [b' ', b'+' | b'-' | b'1' | b'2' | b'A'..=b'Z', ..] = text.as_bytes()[length..]
        && let word = get_timestamp_word(&text[length + 1..])
        && is_suffix(word)
    {
        length += 1 + word.len();
    }
    length
}

/// Whether `text` contains a time of day such as `9:41`, as a log header does.
pub(crate) fn has_time_of_day(text: &str) -> bool {
    text.as_bytes().windows(4).any(|window| matches!(window, [b'0'..=b'9', b':', b'0'..=b'5', b'0'..=b'9']))
}

/// Whether `text` contains a possible timestamp: `9:41`, `2024-03-09`, `12.004317` or `1709980860`.
pub(crate) fn may_contain_timestamp(text: &str) -> bool {
    let is_digit = u8::is_ascii_digit;
    text.as_bytes().windows(3).any(|window| window[1] == b':' && is_digit(&window[0]) && is_digit(&window[2]))
        || text
            .split(|c: char| !c.is_ascii_digit() && !"-/.".contains(c))
            .any(|run| run.bytes().filter(is_digit).count() >= 6)
}

/// Returns a key that orders the timestamps of one format and zone. Returns `None` if `time` has no date, or one in
/// which day and month are ambiguous. Without a year, the key is for one year.
pub(crate) fn parse_instant(time: &str) -> Option<u64> {
    /// The exclusive upper bounds of month, day, hour, minute and second.
    const RADIXES: [u64; 5] = [13, 32, 24, 60, 61];
    let mut runs: Vec<&str> = time.split(|c: char| !c.is_ascii_digit()).filter(|run| !run.is_empty()).collect();
    if let [seconds] | [seconds, _] = runs[..]
        && seconds.len() >= 10
    {
        return seconds.parse().ok();
    }
    let month = MONTH_ABBREVIATIONS.iter().position(|month| time.contains(month)).map(|index| index as u64 + 1);
    let is_year = |run: &&str| run.len() == 4 && ("1970"..="2100").contains(run);
    let year_index = runs.iter().position(is_year);
    if month.is_none() && year_index != Some(0) {
        return None;
    }
    let year = year_index.map_or(Ok(0), |index| runs.remove(index).parse()).ok()?;
    let numbers = month.into_iter().chain(runs.iter().filter_map(|run| run.parse().ok())).chain(std::iter::repeat(0));
    numbers.zip(RADIXES).try_fold(year, |key: u64, (number, radix)| (number < radix).then_some(key * radix + number))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::lexicon::WEEKDAY_ABBREVIATIONS;

    #[test]
    fn timestamps_accept_every_month_and_weekday() {
        for (month, weekday) in MONTH_ABBREVIATIONS.iter().zip(WEEKDAY_ABBREVIATIONS.iter().cycle()) {
            let text = format!("{weekday} {month} 12 08:15:00 2021");
            assert!(is_timestamp(&text) && has_time_of_day(&text) && may_contain_timestamp(&text), "{text}");
        }
        for text in ["Mon Xyz 12 08:15:00 2021", "8:15", "2021-05-12", "00:11:22:33:44:55", "192.0.2.1:80"] {
            assert!(!is_timestamp(text), "{text}");
        }
        assert!(!may_contain_timestamp("port 8080"));
    }
}
