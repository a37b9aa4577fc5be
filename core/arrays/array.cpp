#include "core/arrays/array.hpp"

namespace concord::arrays {
namespace {

void visit_from(const Layout& layout, int axis, Index position, const std::function<void(Index)>& visit) {
    if (axis == layout.rank()) {
        visit(position);
        return;
    }
    for (Index i = 0; i < layout.shape[axis]; ++i)
        visit_from(layout, axis + 1, position + i * layout.strides[axis], visit);
}

}  // namespace

std::string name_of(Type type) {
    return (is_real(type) ? "float" : "int") + std::to_string(bits_of(type));
}

Array Array::of(Type type, std::span<const std::byte> elements, const Shape& shape) {
    const Layout layout = Layout::dense(shape);
    assert(layout.size() * bytes_of(type) == std::ssize(elements));
    const auto pages = std::make_shared<Pages>(elements.size());
    std::copy(elements.begin(), elements.end(), pages->bytes().begin());
    return {type, layout, pages->bytes(), pages};
}

void Array::for_each_position(const std::function<void(Index)>& visit) const {
    if (layout.size() > 0) visit_from(layout, 0, layout.offset, visit);
}

}  // namespace concord::arrays
