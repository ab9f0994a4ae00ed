[(STag (Name) @text.tag_names @line.elements_named.by_text) (EmptyElemTag (Name) @text.tag_names @line.elements_named.by_text)]
(element [(STag (Name) @line.elements_at.by_depth @text.tag_names_at.by_depth) (EmptyElemTag (Name) @line.elements_at.by_depth @text.tag_names_at.by_depth)])
(EmptyElemTag) @line.empty_elements
(ETag) @block.closing_tags
(element (STag (Name) @key) (content . (CharData) @text.texts_of.by_key .))
(element (content . (CharData) @text.element_texts .)) @line.text_elements
(Attribute (Name) @text.attribute_names @line.elements_with_attribute.by_text)
(Attribute (Name) @key (AttValue) @string.values_of.by_key)
(Attribute (Name) @key) @text.attributes_named.by_key @line.elements_with_value.by_text
(AttValue) @string.attribute_values
(_ (Name) @key . (Attribute (AttValue) @string.first_values_in.by_key))
(Comment) @block.comments @text.comments
