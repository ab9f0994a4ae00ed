(statement) @line.statements
(create_table (object_reference) @text.created_tables) @line.created_tables
(create_index) @line.created_indexes
(create_index column: (_) @text.index_names)
(create_index (object_reference) @text.indexed_tables)
(keyword_create) @line.create_statements
(alter_table (object_reference) @text.altered_tables) @line.alter_statements
(keyword_drop) @line.drop_statements
(insert (object_reference) @key @text.inserted_tables) @line.inserts @line.inserts_into.by_key
(insert (list . (literal) @string.first_values))
(column_definition name: (_) @string.column_names type: (_) @text.column_types) @line.columns
(column_definition type: (_ . (_) @key)) @line.columns_of_type.by_key
(column_definition name: (_) @string.required_columns (keyword_not)) @line.required_columns
(column_definition (keyword_default) . (_) @text.default_values) @line.columns_with_default
(constraint) @line.constraints
(constraint name: (_) @string.constraint_names)
(keyword_primary) @line.primary_keys
((keyword_references) @line.foreign_keys . (object_reference) @text.referenced_tables)
(select) @line.selects
(relation (object_reference) @text.queried_tables)
(where predicate: (_) @text.conditions) @line.where_clauses
(invocation (object_reference) @text.called_functions @line.calls_of.by_text)
(term alias: (_) @text.aliases)
(comment) @block.comments
