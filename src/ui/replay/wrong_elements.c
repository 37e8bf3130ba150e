#include "ui/replay/wrong_elements.h"

const Array *wrong_elements_array(const Replay *run, const DataArray *array) {
    const Scenario *scenario = run->scenario;
    for (int i = 0; i < scenario->arrays.count && array->space != SPACE_SHARED; i++) {
        const Array *own = &scenario->arrays.items[i];
        if (run->launch->addresses[i] == array->address && expectations_know_array(scenario, own))
            return own;
    }
    return NULL;
}

Phrase wrong_elements_expected(const Replay *run, const DataArray *array, int64_t element) {
    const Array *own = wrong_elements_array(run, array);
    if (!own || sim_outcome(run->sim) != OUTCOME_FINISHED)
        return (Phrase){""};
    int64_t index = (int64_t)(data_array_element(array, element).address - array->address) /
                    type_bytes(own->symbol->type);
    WrongElement wrong;
    Error ignored; /* the search for the next wrong element reports it */
    return expectations_find_wrong(run->scenario, own, index, index + 1, &wrong, &ignored) &&
                   wrong.index >= 0
               ? type_bits_to_text(own->symbol->type, wrong.expected)
               : (Phrase){""};
}
