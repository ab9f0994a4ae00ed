#:property PublishAot=false
using System.Text.RegularExpressions;

foreach (var pair in Console.In.ReadToEnd().Split('\u0002')[..^1].Chunk(2))
    Console.Write(string.Concat(Regex.Matches(pair[1], pair[0]).Select(found => found.Value + "\u0001")) + "\u0002");
