/* Stands in for the toolkit's header: the prelude has already declared what it would. */
