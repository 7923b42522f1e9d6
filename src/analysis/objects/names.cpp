#include "analysis/objects/names.hpp"

#include <algorithm>

#include "analysis/objects/orbit.hpp"
#include "format/apgcode/apgcode.hpp"

namespace vivace::detail {
namespace {

struct NamedObject {
    std::string_view apgcode;
    std::string_view name;
};

constexpr NamedObject named_objects[] = {
    {"xs4_33", "block"},
    {"xs4_252", "tub"},
    {"xs5_253", "boat"},
    {"xs6_696", "beehive"},
    {"xs6_356", "ship"},
    {"xs6_25a4", "barge"},
    {"xs6_39c", "aircraft carrier"},
    {"xs6_bd", "snake"},
    {"xs7_2596", "loaf"},
    {"xs7_25ac", "long boat"},
    {"xs7_178c", "eater 1"},
    {"xs7_3lo", "long snake"},
    {"xs8_6996", "pond"},
    {"xs8_69ic", "mango"},
    {"xs8_25ak8", "long barge"},
    {"xs8_3pm", "shillelagh"},
    {"xs8_35ac", "long ship"},
    {"xs8_178k8", "tub with tail"},
    {"xs8_312ko", "canoe"},
    {"xs8_32qk", "hook with tail"},
    {"xs8_rr", "bi-block"},
    {"xs9_31ego", "integral sign"},
    {"xs9_25ako", "very long boat"},
    {"xs9_4aar", "hat"},
    {"xs9_178ko", "trans-boat with tail"},
    {"xs9_178kc", "cis-boat with tail"},
    {"xs10_g8o652z01", "boat-tie"},
    {"xs10_35ako", "very long ship"},
    {"xs10_32qr", "block on table"},
    {"xs12_g8o653z11", "ship-tie"},
    {"xs12_raar", "table on table"},
    {"xs14_g88m952z121", "half-bakery"},
    {"xs14_69bqic", "paperclip"},
    {"xs14_g88b96z123", "big S"},
    {"xs15_354cgc453", "moose antlers"},
    {"xs16_g88m996z1221", "bi-pond"},
    {"xs17_2ege1ege2", "twinhat"},
    {"xs18_rhe0ehr", "dead spark coil"},
    {"xp2_7", "blinker"},
    {"xp2_7e", "toad"},
    {"xp2_318c", "beacon"},
    {"xp2_2a54", "clock"},
    {"xp2_31ago", "bipole"},
    {"xp2_0g0k053z32", "quadpole"},
    {"xp2_rhewehr", "spark coil"},
    {"xp3_co9nas0san9oczgoldlo0oldlogz1047210127401", "pulsar"},
    {"xp4_37bkic", "mold"},
    {"xp5_idiidiz01w1", "octagon II"},
    {"xp8_gk2gb3z11", "figure eight"},
    {"xp14_j9d0d9j", "tumbler"},
    {"xp15_4r4z4r4", "pentadecathlon"},
    {"xq4_153", "glider"},
    {"xq4_6frc", "lightweight spaceship"},
    {"xq4_27dee6", "middleweight spaceship"},
    {"xq4_27deee6", "heavyweight spaceship"},
    {"xq7_3nw17862z6952", "loafer"},
    {"xq10_o5995ozes88sezw33", "copperhead"},
};

bool runs_as_in_life(const ShapeRule& shape_rule, std::string_view apgcode) {
    static const ShapeRule life{Rule()};
    if (shape_rule.rule() == life.rule()) {
        return true;
    }
    Shape shape = list_cells(decode_apgcode(apgcode)).value();
    constexpr std::int64_t unlimited = std::numeric_limits<std::int32_t>::max();
    const std::int64_t period = find_orbit(life, shape, unlimited, unlimited).value().period;
    for (std::int64_t generation = 0; generation < period; ++generation) {
        const Shape next = shape_rule.next(shape, generation);
        shape = life.next(shape, generation);
        if (next != shape) {
            return false;
        }
    }
    return true;
}

} // namespace

std::string common_name(const ShapeRule& shape_rule, std::string_view apgcode) {
    const auto* const found = std::ranges::find(named_objects, apgcode, &NamedObject::apgcode);
    const bool applies = found != std::end(named_objects) && runs_as_in_life(shape_rule, apgcode);
    return applies ? std::string(found->name) : std::string();
}

} // namespace vivace::detail
