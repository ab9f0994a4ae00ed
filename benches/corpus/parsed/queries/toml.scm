[(table . (_) @text.table_names) (table_array_element . (_) @text.table_names)] @line.headers
(table_array_element) @line.array_headers
(table (pair . (_) @text.keys) @line.entries)
(table_array_element (pair . (_) @text.keys) @line.entries)
(pair . (_) @key) @line.entries_with.by_key
(pair . (_) @key . [(string) (integer) (float) (array)] @string.values_of.by_key)
(pair . (_) @text.string_keys . (string) @string.string_values) @line.string_entries
(pair . (_) @text.array_keys . (array)) @line.array_entries
(pair . (_) @text.inline_table_keys . (inline_table)) @line.inline_tables
(pair (boolean)) @line.boolean_entries
(array (string) @string.array_strings)
(dotted_key (bare_key) @text.last_key_components .)
(comment) @block.comments
