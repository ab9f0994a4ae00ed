#:property PublishAot=false
using System.Text.RegularExpressions;

var (group, regex) = (0, new Regex(""));
foreach (var line in Console.In.ReadToEnd().Split('\n')[..^1])
{
    if (line[0] != ' ')
        (group, regex) = (line[0] - '0', CompileRegex(line[1..]));
    else
        Console.WriteLine(string.Concat(regex.Matches(line[1..]).Select(found => found.Groups[group] + "\u0001")));
}

static Regex CompileRegex(string source)
{
    try
    {
        return new Regex(source);
    }
    catch (ArgumentException error)
    {
        Console.Error.WriteLine(error.Message);
        return new Regex("(?!)");
    }
}
