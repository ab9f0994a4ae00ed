import java.util.regex.Pattern;

class Records {
    public static void main(String[] arguments) throws Exception {
        String[] items = new String(System.in.readAllBytes(), "UTF-8").split("\u0002");
        for (int index = 1; index < items.length; index += 2) {
            var matches = Pattern.compile(items[index - 1]).matcher(items[index]).results();
            matches.forEach(found -> System.out.print(found.group() + "\u0001"));
            System.out.print("\u0002");
        }
        System.out.flush();
    }
}
