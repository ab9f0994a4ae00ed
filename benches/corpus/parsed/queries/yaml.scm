(block_mapping_pair key: (_) @string.keys @string.keys_at.by_depth) @line.entries_at.by_depth
(block_mapping_pair key: (_) @key) @line.entries_with.by_key
(block_mapping_pair key: (_) @key value: (flow_node) @string.values_of.by_key)
(block_mapping_pair key: (_) @string.scalar_keys value: (flow_node) @text.scalar_values) @line.scalar_entries
(block_mapping_pair key: (_) @string.collection_keys value: (block_node [(block_mapping) (block_sequence)])) @line.collection_entries
(block_mapping_pair key: (_) @key value: (block_node (block_mapping (block_mapping_pair key: (_) @string.keys_in.by_key) @line.entries_in.by_key)))
(block_mapping_pair value: (flow_node (plain_scalar [(integer_scalar) (float_scalar)] @text.number_values))) @line.number_entries
(block_mapping_pair value: (flow_node (plain_scalar (boolean_scalar)))) @line.boolean_entries
(block_sequence_item) @line.list_items @line.list_items_at.by_depth
(block_sequence_item (flow_node) @string.list_scalars) @line.list_scalars
(flow_pair key: (_) @key value: (_) @string.inline_values_of.by_key)
(flow_sequence) @line.inline_lists
[(double_quote_scalar) (single_quote_scalar)] @string.quoted_strings
(comment) @block.comments
