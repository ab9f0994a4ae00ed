//! Builds the expression for a range of non-negative integers.

use crate::regex::expr::{CharSet, Expr};

/// Matches the integers from `min` to `max`, which is unbounded if `None`. With `width`, they are zero-padded to it.
pub(super) fn build_integer_range(min: u64, max: Option<u64>, width: Option<usize>) -> Expr {
    let format_number = |number: u64| format!("{number:0width$}", width = width.unwrap_or(0));
    let low = format_number(min);
    let high = max.map(format_number).or(width.map(|width| "9".repeat(width)));
    if let Some(high) = high.as_ref().filter(|high| high.len() == low.len()) {
        return Expr::alternation(build_range_branches(low.as_bytes(), high.as_bytes()));
    }
    let is_width_limit =
        |number: &str, first: char, rest: char| number.starts_with(first) && number[1..].chars().all(|c| c == rest);
    let (mut min_width, mut max_width) = (low.len(), high.as_ref().map(String::len));
    let mut branches = Vec::new();
    if min > 0 && !is_width_limit(&low, '1', '0') {
        branches.extend(build_range_branches(low.as_bytes(), "9".repeat(low.len()).as_bytes()));
        min_width += 1;
    }
    let partial_high = high.filter(|high| !is_width_limit(high, '9', '9'));
    max_width = max_width.map(|max_width| max_width - usize::from(partial_high.is_some()));
    if max_width.is_none_or(|max_width| min_width <= max_width) {
        let rest = |skipped: usize| {
            build_digit_class()
                .repeat((min_width - skipped) as u32, max_width.map(|max_width| (max_width - skipped) as u32))
        };
        branches.push(if min == 0 { rest(0) } else { Expr::concat([build_digit_range(b'1', b'9'), rest(1)]) });
    }
    if let Some(partial_high) = partial_high {
        branches.extend(build_range_branches(
            format!("1{}", "0".repeat(partial_high.len() - 1)).as_bytes(),
            partial_high.as_bytes(),
        ));
    }
    Expr::alternation(branches)
}

/// Returns the alternation branches for the integers from `low` to `high`, which have equally many digits.
fn build_range_branches(low: &[u8], high: &[u8]) -> Vec<Expr> {
    let (Some((&first, low)), Some((&last, high))) = (low.split_first(), high.split_first()) else {
        return vec![Expr::empty()];
    };
    let with_leading_digit = |lead: u8, low: &[u8], high: &[u8]| {
        build_range_branches(low, high).into_iter().map(move |rest| Expr::concat([build_digit_range(lead, lead), rest]))
    };
    if first == last {
        return with_leading_digit(first, low, high).collect();
    }
    let (zeros, nines) = (vec![b'0'; low.len()], vec![b'9'; low.len()]);
    let middle_digits = first + u8::from(low != zeros)..=last - u8::from(high != nines);
    let any_digits = build_digit_class().repeat(low.len() as u32, Some(low.len() as u32));
    let middle = (!middle_digits.is_empty())
        .then(|| Expr::concat([build_digit_range(*middle_digits.start(), *middle_digits.end()), any_digits]));
    let (below, above) = (
        with_leading_digit(first, low, &nines).filter(|_| low != zeros),
        with_leading_digit(last, &zeros, high).filter(|_| high != nines),
    );
    below.chain(middle).chain(above).collect()
}

fn build_digit_range(first: u8, last: u8) -> Expr {
    Expr::class(CharSet::from_ranges([(first.into(), last.into())]))
}

fn build_digit_class() -> Expr {
    Expr::class(CharSet::digits())
}

#[cfg(test)]
mod tests {
    use crate::regex::matcher::interpreter::is_full_match;

    #[test]
    fn range_matches_exactly_the_integers_within_its_bounds() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..60 {
            let scale = [2, 30, 1200][rng.usize(..3)];
            let min = rng.u64(..scale);
            let max = rng.bool().then(|| rng.u64(min..1300));
            let width = rng.bool().then_some(4);
            let range = super::build_integer_range(min, max, width);
            for number in 0..1400 {
                let is_inside = min <= number && max.is_none_or(|max| number <= max);
                let text = format!("{number:0width$}", width = width.unwrap_or(0));
                assert_eq!(is_full_match(&range, &text), is_inside, "{text} in {min}..={max:?}");
            }
        }
    }
}
