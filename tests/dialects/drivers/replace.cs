#:property PublishAot=false
using System.Text.RegularExpressions;

foreach (var lines in Console.In.ReadToEnd().Split('\n').Chunk(3).Where(lines => lines.Length == 3))
{
    Console.WriteLine(Regex.Replace(lines[2], lines[0], lines[1]));
}
