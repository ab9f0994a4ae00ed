(rule_set (selectors) @text.selectors (block "{" @line.rule_openings))
(stylesheet (rule_set (selectors) @block.top_level_selectors))
(selectors) @block.selectors
(declaration (property_name) @text.property_names) @line.declarations
(declaration (property_name) @key) @line.declarations_of.by_key
(declaration (property_name) @key . (_) @text.values_of.by_key .)
(declaration (property_name) @text.custom_properties (#match? @text.custom_properties "^--")) @line.custom_properties
(declaration (property_name) @text.vendor_properties (#match? @text.vendor_properties "^-[a-z]")) @line.vendor_properties
(declaration (important)) @line.important_declarations
(class_selector (class_name) @text.class_names) @line.class_selectors
(id_selector (id_name) @text.id_names) @line.id_selectors
(pseudo_class_selector (class_name) @text.pseudo_classes) @line.pseudo_class_selectors
(attribute_selector) @line.attribute_selectors
(color_value) @text.colors @line.colors
[(integer_value (unit) @key) (float_value (unit) @key)] @text.lengths_in.by_key
[(integer_value (unit)) (float_value (unit))] @text.dimensions
(call_expression (function_name) @key) @text.calls_of.by_key @line.calls_of.by_key
(call_expression (function_name) @key (arguments . (_) @string.first_arguments_of.by_key))
(media_statement) @line.media_queries
(comment) @block.comments @text.comments
