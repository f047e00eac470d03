#include "source/expression.h"

#include <glib.h>

enum { DEEPEST_BRACKET = 64, BITS = 64 };

typedef enum Operation {
    OR_ELSE,
    AND_THEN,
    EQUAL,
    UNEQUAL,
    SHIFT_LEFT,
    SHIFT_RIGHT,
    AT_MOST,
    AT_LEAST,
    OR,
    XOR,
    AND,
    LESS,
    GREATER,
    ADD,
    SUBTRACT,
    MULTIPLY,
    DIVIDE,
    REMAINDER,
    OPERATION_TOTAL
} Operation;

// A sign comes before those that it starts with.
static const struct {
    const char *sign;
    int precedence;
} operations[] = {
    [OR_ELSE] = {"||", 1},  [AND_THEN] = {"&&", 2},   [EQUAL] = {"==", 6},
    [UNEQUAL] = {"!=", 6},  [SHIFT_LEFT] = {"<<", 8}, [SHIFT_RIGHT] = {">>", 8},
    [AT_MOST] = {"<=", 7},  [AT_LEAST] = {">=", 7},   [OR] = {"|", 3},
    [XOR] = {"^", 4},       [AND] = {"&", 5},         [LESS] = {"<", 7},
    [GREATER] = {">", 7},   [ADD] = {"+", 9},         [SUBTRACT] = {"-", 9},
    [MULTIPLY] = {"*", 10}, [DIVIDE] = {"/", 10},     [REMAINDER] = {"%", 10},
};

static const Value unknown = {0};

static Value known(uint64_t number) {
    return (Value){true, (int64_t)number};
}

static bool take(const char **text, const char *sign) {
    *text += strspn(*text, " \t");
    if (strncmp(*text, sign, strlen(sign)) != 0)
        return false;
    *text += strlen(sign);
    return true;
}

static Value compute(Operation operation, int64_t left, int64_t right) {
    const uint64_t a = (uint64_t)left;
    const uint64_t b = (uint64_t)right;
    if ((operation == DIVIDE || operation == REMAINDER) && right <= 0)
        return unknown;
    const uint64_t results[] = {
        [OR_ELSE] = a || b,
        [AND_THEN] = a && b,
        [EQUAL] = a == b,
        [UNEQUAL] = a != b,
        [SHIFT_LEFT] = a << (b % BITS),
        [SHIFT_RIGHT] = a >> (b % BITS),
        [AT_MOST] = left <= right,
        [AT_LEAST] = left >= right,
        [OR] = a | b,
        [XOR] = a ^ b,
        [AND] = a & b,
        [LESS] = (left < right),
        [GREATER] = (left > right),
        [ADD] = a + b,
        [SUBTRACT] = a - b,
        [MULTIPLY] = a * b,
        [DIVIDE] = (uint64_t)(left / MAX(right, 1)),
        [REMAINDER] = (uint64_t)(left % MAX(right, 1)),
    };
    return known(results[operation]);
}

static bool is_truth(Value value, bool truth) {
    return value.known && (value.number != 0) == truth;
}

// One known side can decide `||` and `&&`.
static Value apply(Operation operation, Value left, Value right) {
    const bool decides = operation == OR_ELSE;
    if ((operation == OR_ELSE || operation == AND_THEN) &&
        (is_truth(left, decides) || is_truth(right, decides)))
        return known(decides);
    return left.known && right.known ? compute(operation, left.number, right.number) : unknown;
}

static Value read_from(const char **text, int precedence, int depth);

static Value read_operand(const char **text, int depth) {
    if (depth > DEEPEST_BRACKET)
        return unknown;
    if (take(text, "(")) {
        const Value value = read_from(text, 0, depth + 1);
        return take(text, ")") ? value : unknown;
    }
    if (take(text, "!"))
        return apply(EQUAL, known(0), read_operand(text, depth + 1));
    if (take(text, "~"))
        return apply(XOR, known(UINT64_MAX), read_operand(text, depth + 1));
    if (take(text, "-"))
        return apply(SUBTRACT, known(0), read_operand(text, depth + 1));
    if (take(text, "+"))
        return read_operand(text, depth + 1);
    if (!g_ascii_isdigit(**text)) {
        *text += **text != '\0';
        return unknown;
    }
    char *end = NULL;
    const Value value = known(g_ascii_strtoull(*text, &end, 0));
    *text = end + strspn(end, "uUlL");
    return value;
}

// Reads on while the operations bind more tightly than `precedence`.
static Value read_from(const char **text, int precedence, int depth) {
    Value left = read_operand(text, depth);
    for (;;) {
        const char *rest = *text;
        Operation next = 0;
        while (next < OPERATION_TOTAL && !take(&rest, operations[next].sign))
            next++;
        if (next == OPERATION_TOTAL || operations[next].precedence <= precedence)
            return left;
        *text = rest;
        left = apply(next, left, read_from(text, operations[next].precedence, depth));
    }
}

Value expression_read(const char **text) {
    const Value value = read_from(text, 0, 0);
    *text += strspn(*text, " \t");
    return value;
}
