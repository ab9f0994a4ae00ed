[(start_tag (tag_name) @text.tag_names @line.elements_named.by_text) (self_closing_tag (tag_name) @text.tag_names @line.elements_named.by_text)]
(end_tag) @block.closing_tags
(start_tag (tag_name) @_name (#match? @_name "^h[1-6]$")) @line.headings
(element (start_tag (tag_name) @_name) . (text) @text.heading_texts . (end_tag) (#match? @_name "^h[1-6]$"))
(start_tag (tag_name) @key) @text.start_tags_of.by_key
(element (start_tag (tag_name) @key) . (text) @text.texts_of.by_key . (end_tag))
(element (start_tag (tag_name) @key) . (text) . (end_tag)) @text.elements_named.by_key
(element (start_tag (attribute) @key) . (text) @text.texts_with.by_key . (end_tag))
(element (start_tag) . (text) @text.element_texts . (end_tag))
(attribute (attribute_name) @text.attribute_names @line.elements_with_attribute.by_text)
(attribute (attribute_name) @key (quoted_attribute_value (attribute_value) @text.values_of.by_key))
(attribute (attribute_name) @key) @text.attributes_named.by_key @line.elements_with_value.by_text
(start_tag (tag_name) @key . (attribute (quoted_attribute_value (attribute_value) @text.first_values_in.by_key)))
(comment) @block.comments @text.comments
