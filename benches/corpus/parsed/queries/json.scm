(pair key: (_) @string.keys @string.keys_at.by_depth) @line.entries_at.by_depth
(pair key: (_) @key) @line.entries_with.by_key
(pair key: (_) @key value: [(string) (number)] @string.values_of.by_key)
(pair key: (_) @key value: (object (pair key: (_) @string.keys_in.by_key) @line.entries_in.by_key))
(pair key: (_) @key value: (object (pair value: (string) @string.values_in.by_key)))
(pair key: (_) @string.object_keys value: (object)) @line.object_entries
(pair key: (_) @string.array_keys value: (array)) @line.array_entries
(pair key: (_) @string.string_keys value: (string) @string.string_values) @line.string_entries
(pair value: (number) @text.number_values) @line.number_entries
(pair key: (_) @string.boolean_keys value: [(true) (false)]) @line.boolean_entries
(array (string) @string.array_strings @line.array_strings)
