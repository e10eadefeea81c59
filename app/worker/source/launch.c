/* Matches a launch, with its brackets spaced or not. */
#include "source/launch.h"

#include <string.h>

bool token_names_function(const Token *token, const char *function)
{
  size_t length = strcspn(function, "<");
  return strncmp(token->text, function, length) == 0 && token->text[length] == '\0';
}

/* The token after three of that angle bracket, or NULL. */
static const Token *after_brackets(const Token *token, const char *bracket)
{
  size_t count = 0;
  for (; count < 3 && token->text && !token->text[strspn(token->text, bracket)]; token++)
    count += strlen(token->text);
  return count == 3 ? token : NULL;
}

static const Token *after_template_arguments(const Token *token)
{
  if (!token_is(token, "<"))
    return token;
  for (int depth = 0; token->text && !token_is(token, ";"); token++) {
    depth += token_is(token, "<") - token_is(token, ">") - (2 * token_is(token, ">>"));
    if (depth <= 0)
      return token + 1;
  }
  return token;
}

static bool read_launch(const Token *kernel, const Token *end, SourceLaunch *launch)
{
  const Token *first = after_brackets(after_template_arguments(kernel + 1), "<");
  for (const Token *token = first; first && token < end && !token_is(token, ";"); token++) {
    const Token *call = after_brackets(token, ">");
    if (call && token_is(call, "(")) {
      *launch = (SourceLaunch){kernel, {first, token}, {call + 1, token_closing(call, end)}};
      return true;
    }
  }
  return false;
}

bool source_launch_find(const GArray *tokens, const Token *from, const char *kernel,
                        SourceLaunch *launch)
{
  const Token *end = tokens_all(tokens).end;
  for (const Token *token = from; token < end; token++)
    if (token->is_name && (!kernel || token_names_function(token, kernel)) &&
        read_launch(token, end, launch))
      return true;
  return false;
}

unsigned source_launch_line(const GArray *tokens, const char *kernel)
{
  SourceLaunch launch;
  bool is_found = source_launch_find(tokens, tokens_all(tokens).first, kernel, &launch);
  return is_found ? launch.kernel->line : 0;
}
