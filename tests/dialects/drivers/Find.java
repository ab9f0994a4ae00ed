import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

class Find {
    public static void main(String[] arguments) throws Exception {
        int group = 0;
        Pattern regex = null;
        for (String line : new String(System.in.readAllBytes(), "UTF-8").split("\n")) {
            if (line.charAt(0) != ' ') {
                group = line.charAt(0) - '0';
                try {
                    regex = Pattern.compile(line.substring(1));
                } catch (PatternSyntaxException error) {
                    System.err.println(error.getDescription());
                    regex = Pattern.compile("(?!)");
                }
                continue;
            }
            for (Matcher found = regex.matcher(line.substring(1)); found.find(); ) {
                System.out.print(found.group(group) + "\u0001");
            }
            System.out.println();
        }
    }
}
