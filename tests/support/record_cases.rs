//! Documents with records of several lines.

/// A document, and the 1-based inclusive line ranges of its records. The first two are the examples.
pub struct RecordCase {
    pub name: &'static str,
    pub text: &'static str,
    pub records: &'static [(usize, usize)],
}

impl RecordCase {
    /// Returns the `--record` options that select the examples.
    pub fn format_options(&self) -> Vec<String> {
        self.records[..2].iter().map(|(first, last)| format!("--record={first}-{last}")).collect()
    }
}

pub const RECORD_CASES: [RecordCase; 12] = [
    RecordCase {
        name: "stanzas",
        text: "Host: a\nPort: 1\n\nHost: b\nUser: zoé\nPort: 2\n\n# retired\n\nHost: c\nNote: x\n more\n",
        records: &[(1, 2), (4, 6), (10, 12)],
    },
    RecordCase {
        name: "log entries with continuation lines",
        text: "10:01 ok\n10:02 failed\nBoom: x\n at f\n10:03 ok\n10:04 ok\n11:15 lost\nOops: y\n11:16 ok\n\
               11:17 failed\nBang\n3 more\n11:18 ok\n",
        records: &[(2, 4), (7, 8), (10, 12)],
    },
    RecordCase {
        name: "indented blocks with blank lines and a signature of several lines",
        text: "def a():\n    x\n\n    y\n\nlimit = 3\ndef b():\n    z\nasync def c(\n    d,\n):\n    w\n  \n    v\nrun()\n",
        records: &[(1, 4), (7, 8), (9, 14)],
    },
    RecordCase {
        name: "decorators",
        text: "@get\ndef a():\n    x\n\ndef b():\n    y\n\n@put\n@auth\ndef c():\n    z\n",
        records: &[(1, 3), (5, 6), (8, 11)],
    },
    RecordCase {
        name: "braces, modifiers and a record of one line",
        text: "fn a() {\n    if x {\n    }\n}\nstruct S {\n    b: u8,\n}\nfn c() {\n    y\n}\nfn d() {}\n\
               pub fn e<T>()\nwhere\n    T: Eq,\n{\n    z\n}\n",
        records: &[(1, 4), (8, 10), (11, 11), (12, 17)],
    },
    RecordCase {
        name: "elements at several depths",
        text: "<all>\n <job>\n  <id/>\n </job>\n <set>\n  <job n=\"2\">\n   <id/>\n  </job>\n </set>\n <jobs>\n </jobs>\n \
               <job>\n  <x/>\n  <y/>\n </job>\n</all>\n",
        records: &[(2, 4), (6, 8), (12, 15)],
    },
    RecordCase {
        name: "list items at several depths",
        text: "a:\n  - id: 1\n    x: 2\n  b:\n    - id: 2\n      y: 3\n    - id: 3\n      z:\n        - 4\n  c: 5\n",
        records: &[(2, 3), (5, 6), (7, 9)],
    },
    RecordCase {
        name: "fences",
        text: "Run\n```sh\nmake\n  all\n```\nthen\n```c\nint x;\n\n```\nor\n```\nnone\n```\n",
        records: &[(2, 5), (7, 10), (12, 14)],
    },
    RecordCase {
        name: "block comments",
        text: "/* a\n   b */\nint x;\n/* c\n\n   d */\nint y;\n/* e */\nint z;\n/* f\n */\n",
        records: &[(1, 2), (4, 6), (8, 8), (10, 11)],
    },
    RecordCase {
        name: "runs of line comments",
        text: "// a\n// b\nx\n// c\n//\n// d\n\ny\n// e\n// f\n",
        records: &[(1, 2), (4, 6), (9, 10)],
    },
    RecordCase {
        name: "sections",
        text: "# Top\n## One\n\n  code\n### Sub\nmore\n\n## Two\nwords\n\nend\n## Three\n### Only\n",
        records: &[(2, 6), (8, 11), (12, 13)],
    },
    RecordCase {
        name: "continued lines",
        text: "RUN a \\\n  b\nCOPY c d\nRUN e \\\nf \\\n g\nUSER h\nRUN i \\\n  j\n",
        records: &[(1, 2), (4, 6), (8, 9)],
    },
];
