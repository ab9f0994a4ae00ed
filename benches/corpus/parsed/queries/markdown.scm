(atx_heading heading_content: (_) @text.heading_texts) @line.headings
(atx_heading . (_) @key heading_content: (_) @text.heading_texts_at.by_key) @line.headings_at.by_key
(list_item) @line.list_items
(list_item [(list_marker_minus) (list_marker_star) (list_marker_plus)]) @line.bullets
(list_item (list_marker_dot)) @line.numbered_items
(section (list (list_item) @line.top_level_items))
(list_item (list (list_item) @line.nested_items))
(list_item (paragraph (inline) @text.item_texts))
(block_quote) @block.quotations
[(pipe_table_header) (pipe_table_delimiter_row) (pipe_table_row)] @line.table_rows
(pipe_table_row . (pipe_table_cell) @text.first_cells)
(pipe_table_row . (pipe_table_cell) . (pipe_table_cell) @text.second_cells)
(link_reference_definition (link_label) @text.link_labels (link_destination) @text.defined_destinations) @line.link_definitions
