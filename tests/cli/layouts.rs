//! `rexample table` without examples: the columns of a document's layout.

use crate::support::{TestDirectory, run_rexample};

/// Asserts that the table of `document` is `expected`, in which `|` separates the cells.
#[track_caller]
fn assert_table(document: &str, expected: &str) {
    let output = run_rexample(&["table", "--format=tsv", "--no-formula-guard"], document);
    assert_eq!(output.expect_stdout().replace('\t', "|"), expected, "{document}\n{}", output.stderr);
}

#[test]
fn delimited_dialects_give_the_same_table() {
    let documents = [
        "Part,Unit price\nhex bolt,\"1,50\"\nnut,\nwasher,\"0,05\"\n",
        "Part;Unit price\r\nhex bolt;1,50\r\nnut;\r\nwasher;0,05",
        "Part;Unit price;\nhex bolt;1,50;\nnut;;\nwasher;0,05;\n",
        "Stock list\n\nPart\tUnit price\nhex bolt\t1,50\nnut\t\nPart\tUnit price\nwasher\t0,05\n",
        "| Part | Unit price |\n|:--|--:|\n| hex bolt | 1,50 |\n| nut | |\n| washer | 0,05 |\n",
        "┌──┬──┐\n│ Part │ Unit price │\n├──┼──┤\n│ hex bolt │ 1,50 │\n│ nut │ │\n│ washer │ 0,05 │\n└──┴──┘\n",
        " Part     | Unit price\n----------+-----\n hex bolt | 1,50\n nut      | \n washer   | 0,05\n(3 rows)\n",
    ];
    for document in documents {
        assert_table(document, "Part|Unit price\nhex bolt|1,50\nnut|\nwasher|0,05\n");
    }
}

#[test]
fn columns_without_a_header_are_numbered() {
    assert_table("ann:x:10:/a\nbob:x:11:\n", "column_1|column_2|column_3|column_4\nann|x|10|/a\nbob|x|11|\n");
    assert_table(
        "rw  ann   120 Mar  4 09:30 a b.txt\nr   bob     7 Dec 24  2019 c\nrwx cy  88000 Jan 15 17:02 d -> e\n",
        "column_1|column_2|column_3|column_4|column_5\nrw|ann|120|Mar  4 09:30|a b.txt\nr|bob|7|Dec 24  2019|c\n\
         rwx|cy|88000|Jan 15 17:02|d -> e\n",
    );
}

#[test]
fn a_quoted_line_break_survives_block_boundaries() {
    let rows: String = (0..60_000).map(|id| format!("{id},\"first \"\"line\"\"\nsecond, line\nthird\",7\n")).collect();
    let document = format!("id,note,size\n{rows}");
    assert!(run_rexample(&["table"], &document).expect_stdout() == document);
}

const QUEUES: &str = "\
Queue name    Depth  Oldest State   Last error
mail             12      40 busy    host is down
thumbnails     3400         paused
audit log         7       2 idle    none
billing          15     118 busy    no route
";
const QUEUE_TABLE: &str = "Queue name|Depth|Oldest|State|Last error\nmail|12|40|busy|host is down\n\
    thumbnails|3400||paused|\naudit log|7|2|idle|none\nbilling|15|118|busy|no route\n";

#[test]
fn decoration_does_not_change_aligned_rows() {
    let (header, rows) = QUEUES.split_once('\n').unwrap();
    let documents = [
        QUEUES.to_owned(),
        format!("Queues on 3 hosts\n\n{header}\n{}\n{rows}Total          3434\n", "-".repeat(48)),
        format!("{QUEUES}\n{header}\nRun again with --all to see the rest of them.\n"),
        QUEUES.replace("busy", "\x1b[31mbusy\x1b[0m"),
        QUEUES.replace("  ", "\u{a0} ").replace("error", "error "),
    ];
    for document in documents {
        assert_table(&document, QUEUE_TABLE);
    }
}

#[test]
fn an_overflowing_value_does_not_shift_the_cells() {
    let document = format!("{QUEUES}search-index-rebuild     5       9 idle    disk full\n");
    assert_table(&document, &format!("{QUEUE_TABLE}search-index-rebuild|5|9|idle|disk full\n"));
}

#[test]
fn stacked_titles_are_joined() {
    assert_table(
        "       Free   Used\nDisk   bytes  bytes\n-------------------\nsda    10     200\nsdb    3000   4\n",
        "Disk|Free bytes|Used bytes\nsda|10|200\nsdb|3000|4\n",
    );
}

#[test]
fn keys_may_be_in_any_order_or_missing() {
    assert_table("to=ann note=\"a b\"\nsize=3 to=bob\n", "to|note|size\nann|a b|\nbob||3\n");
    let json = "{\"to\":\"Jos\\u00e9\",\"http\":{\"code\":200}}\n{\"tags\":[1,2],\"to\":null}\n";
    assert_table(json, "to|http.code|tags\nJosé|200|\n||[1,2]\n");
}

#[test]
fn a_key_after_the_sample_gets_a_column() {
    let output = run_rexample(&["table"], "a=1 b=2\n".repeat(5000) + "late=3 a=4\n");
    assert!(output.expect_stdout().starts_with("a,b,late\n1,2,\n") && output.stdout.ends_with("\n4,,3\n"));
}

#[test]
fn the_summary_shows_the_lines_that_give_no_row() {
    let document = "Report\nid,day,sum\n1,mon,5\n2,tue,6\n3,wed,7\nTotal,,18\n4,th";
    let expected = "  read as comma-separated values; as a regex:\n  ^(?<id>[^,]*),(?<day>[^,]*),(?<sum>[^,]*)$\n  \
        3 rows from 3 of 7 lines; skipped 1 title line and 1 total line\n\
        rexample: warning: no row from 1 line outside the layout; see --unmatched\n    7: 4,th\n";
    assert_eq!(run_rexample(&["table"], document).stderr, expected);
    assert_eq!(
        run_rexample(&["table", "--unmatched"], document).expect_stdout(),
        "Report\nid,day,sum\nTotal,,18\n4,th\n"
    );
}

#[test]
fn the_files_of_a_directory_are_joined_by_column_name() {
    let directory = TestDirectory::new()
        .with_file("a.csv", "host,load\noak,1\nelm,2\n")
        .with_file("b.csv", "load;zone;host\n3;eu;fir\n")
        .with_file("c.csv", "ash,4\nyew,5\n")
        .with_file(".hidden", "host,load\nbox,9\n");
    assert_eq!(
        directory.run(&["table", "."]).expect_stdout(),
        "host,load,zone\noak,1,\nelm,2,\nfir,3,eu\nash,4,\nyew,5,\n"
    );
}

#[test]
fn columns_are_selected_and_renamed() {
    let run = |args: &[&str]| run_rexample(&[&["table"], args].concat(), QUEUES);
    assert!(run(&["--columns=size=Depth,1"]).expect_stdout().starts_with("size,Queue name\n12,mail\n"));
    assert!(run(&["--columns=mode=State", "--count-by=mode"]).expect_stdout().starts_with("mode,count\nbusy,2\n"));
    assert!(run(&["--count-by=queue_name"]).expect_stdout().starts_with("Queue name,count\n"));
    assert!(run(&["--columns=age"]).stderr.contains("--columns age: the columns are Queue name, Depth"));
    assert!(run(&["--columns=a=1,a=2"]).stderr.contains("two columns are named a"));
}

#[test]
fn comments_units_and_totals_give_no_row() {
    let documents = [
        "# Gauge 4\n# raw\nday,level,flow\n,(m),l/s\n1,2.5,30\n# recalibrated\n2,2.7,31\nSum,5.2,61\n",
        "day   level   flow\n  d       m    l/s\n  1     2.5     30\n  2     2.7     31\n",
        "#Gauge: 4\n#Columns: day level flow\n1 2.5 30\n#Gauge: 5\n2 2.7 31\n",
        "| day | level | flow |\n|--|--|--|\n| 1 | 2.5 | 30 |\n| 2 | 2.7 | 31 |\n| **Total** | 5.2 | 61 |\n",
    ];
    for document in documents {
        assert_table(document, "day|level|flow\n1|2.5|30\n2|2.7|31\n");
    }
    assert_table("day,level\nn/a,n/a\n1,2\n3,4\n", "day|level\nn/a|n/a\n1|2\n3|4\n");
}

#[test]
fn title_words_and_values_that_extend_left_stay_in_their_columns() {
    assert_table(
        "Mode Queue Own Host:Port Far Host:Port\nopen 0           oak:22        *:*\nidle 3      larch.lan:8       elm:411\n",
        "Mode|Queue|Own Host:Port|Far Host:Port\nopen|0|oak:22|*:*\nidle|3|larch.lan:8|elm:411\n",
    );
    assert_table(
        "  JOB                    BEGAN STATE\n    7 Tue May  6 07:08:09 2031 idle\n   41 Wed May  7 11:00:02 2031 waiting\n",
        "JOB|BEGAN|STATE\n7|Tue May  6 07:08:09 2031|idle\n41|Wed May  7 11:00:02 2031|waiting\n",
    );
}

#[test]
fn numbers_that_overflow_their_columns_are_split_at_spaces() {
    assert_table(
        "--- pump --- valve\n in out lo hi\n12345 678901 2 3\n7 8901234 56 78\n",
        "in|out|lo|hi\n12345|678901|2|3\n7|8901234|56|78\n",
    );
}

#[test]
fn row_is_not_taken_for_the_header() {
    assert_table(
        "oak      READY     192.0.2.1\nelm      OFF\nash      OFF\nyew      UP        192.0.2.4\n",
        "column_1|column_2|column_3\noak|READY|192.0.2.1\nelm|OFF|\nash|OFF|\nyew|UP|192.0.2.4\n",
    );
}
