(inline_link (link_text) @text.link_texts (link_destination) @text.link_destinations) @text.links @line.links
(image) @line.images
(code_span) @text.code_spans @string.code_span_contents
(strong_emphasis) @text.bold_texts
